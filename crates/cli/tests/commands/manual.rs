//! Completions and manual pages.

use crate::shell::Shell;

#[test]
fn bash_completes_an_option() {
    let script = "source <(tellset completions bash); COMP_WORDS=(tellset learn --sam); \
                  COMP_CWORD=2; _tellset tellset --sam learn; echo $COMPREPLY";
    assert_eq!(
        Shell::new().stdout(&format!("bash -c '{script}'")),
        "--sample\n"
    );
}

#[test]
fn every_command_has_a_page_with_an_example() {
    let shell = Shell::new();
    assert!(shell.stdout("tellset man").contains(".TH tellset 1"));
    let pages = shell.stdout("tellset man -o pages && ls pages");
    assert!(pages.contains("tellset-lab-audit.1\n"), "{pages}");
    assert_eq!(shell.run("grep -L Example pages/tellset-*").stdout, "");
}
