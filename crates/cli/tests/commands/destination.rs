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
