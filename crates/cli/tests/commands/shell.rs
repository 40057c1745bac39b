//! A scratch folder with the examples in it, and `tellset` on the path.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub struct Shell(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(
            Path::new(ROOT).join("examples"),
            folder.path().join("examples"),
        )
        .unwrap();
        Self(folder)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub fn run(&self, command: &str) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_tellset")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let output = Command::new("sh")
            .args(["-c", command])
            .env("PATH", path)
            .current_dir(&self.0)
            .output()
            .unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn stdout(&self, command: &str) -> String {
        let ran = self.run(command);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{command}");
        ran.stdout
    }

    /// The output of `tellset lab ARGUMENTS` as JSON.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("tellset lab --format json {arguments}")))
            .unwrap()
    }

    /// Checks that `tellset lab ARGUMENTS` fails, prints no result, and says `message`.
    pub fn refuses(&self, arguments: &str, message: &str) {
        let ran = self.run(&format!("tellset lab {arguments}"));
        assert_eq!(
            (ran.status, ran.stdout.as_str()),
            (2, ""),
            "{arguments}: {}",
            ran.stderr
        );
        assert!(ran.stderr.contains(message), "{arguments}: {}", ran.stderr);
    }
}
