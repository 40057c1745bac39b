//! What `-o` refuses to replace.

use crate::shell::Shell;

#[test]
fn inputs_and_models_stay_as_they_are() {
    let shell = Shell::new().with("rows.csv", "job 1 done\njob 2 done\n");
    assert_eq!(shell.run("tellset learn rows.csv -o model").status, 0);
    let before = shell.stdout("cksum rows.csv model");
    for (command, message) in [
        ("parse rows.csv -o rows.csv", "this is an input"),
        ("parse -o rows.csv < rows.csv", "this is an input"),
        (
            "lab simulate wholist --runs 2 -o model",
            "this is a saved model",
        ),
        (
            "lab transform tight --by few-mind-changes -o model",
            "this is a saved model",
        ),
    ] {
        let ran = shell.run(&format!("tellset {command}"));
        assert!(
            ran.status == 2 && ran.stderr.contains(message),
            "{command}: {}",
            ran.stderr
        );
    }
    assert_eq!(shell.stdout("cksum rows.csv model"), before);
}

#[test]
fn a_dash_names_no_model() {
    let shell = Shell::new();
    assert_eq!(shell.run("tellset learn examples/app.log -o -").status, 2);
    assert_eq!(shell.stdout("ls"), "examples\n");
}

#[test]
fn no_command_replaces_a_log() {
    let json = "{\"level\":\"info\",\"msg\":\"job 1 done\"}\n";
    let shell = Shell::new()
        .with("app.log", "job 1 done\n")
        .with("messages", "job 2 done\n")
        .with("app.jsonl", json)
        .with("app.txt", "10:00:01 job 3 done\n");
    assert_eq!(
        shell.run("tellset learn examples/app.log -o model").status,
        0
    );
    let before = shell.stdout("cksum app.* messages");
    for command in [
        "learn examples/app.log",
        "merge model",
        "parse examples/app.log --format jsonl",
        "export model",
        "report examples/app.log",
        "diff model model",
        "lab simulate wholist --runs 2",
        "lab transform tight --by few-mind-changes",
    ] {
        for log in ["app.log", "messages", "app.jsonl", "app.txt"] {
            let ran = shell.run(&format!("tellset {command} -o {log}"));
            assert!(
                ran.status == 2 && ran.stderr.contains("left as it is"),
                "{command} {log}: {}",
                ran.stderr
            );
        }
    }
    assert_eq!(shell.stdout("cksum app.* messages"), before);
}

#[test]
fn results_replace_earlier_results() {
    let shell = Shell::new();
    assert_eq!(
        shell.run("tellset learn examples/app.log -o model").status,
        0
    );
    let formats = ["jsonl", "csv", "parquet", "template"]
        .map(|format| format!("parse examples/app.log --format {format}"));
    let others = [
        "parse examples/app.log examples/app.log",
        "export model",
        "export model --to grok --format json",
        "report model",
        "lab simulate wholist --runs 2",
        "lab transform tight --by few-mind-changes",
    ];
    for command in formats.iter().map(String::as_str).chain(others) {
        let ran = shell.run(&format!(
            "rm -f out && tellset {command} -o out && tellset {command} -o out"
        ));
        assert_eq!(ran.status, 0, "{command}: {}", ran.stderr);
    }
}

#[test]
fn what_is_made_from_a_log_is_no_more_readable_than_it() {
    let shell = Shell::new().with("app.log", "job 1 done\n");
    let commands = "tellset learn app.log -o model; tellset parse app.log -o rows.csv; tellset export model -o app.regex; \
                    tellset report app.log -o app.html; tellset diff app.log app.log -o diff.html";
    for mode in ["644", "600"] {
        let modes = shell.stdout(&format!("umask 022; chmod 755 .; chmod {mode} app.log; ({commands}) >/dev/null 2>&1; stat -c %a model rows.csv app.regex *.html"));
        assert_eq!(modes, format!("{mode}\n").repeat(5));
    }
}

#[test]
fn an_empty_input_replaces_no_model() {
    let shell = Shell::new();
    assert_eq!(
        shell.run("tellset learn examples/app.log -o model").status,
        0
    );
    let before = shell.stdout("cksum model");
    for command in [
        "false | tellset learn -o model",
        "echo | tellset learn -o model --redact",
    ] {
        let ran = shell.run(command);
        assert!(
            ran.status == 2 && ran.stderr.contains("no records"),
            "{}",
            ran.stderr
        );
    }
    assert_eq!(shell.stdout("cksum model"), before);
}
