//! Learners behind the line protocol.

use serde_json::json;

use crate::shell::Shell;

/// Guesses the last word read. `first` holds cases that take precedence.
fn program(first: &str) -> Shell {
    let script = format!(
        r#"while read -r verb word; do case $verb in
            {first}
            reset) last=; echo '?';;
            word) last=$word; echo "guess only $last";;
            covers) if [ "$word" = "$last" ]; then echo yes; else echo no; fi;;
            state) echo "state $last";;
            memory) echo "memory $((${{#last}} > 0)) ${{#last}}";;
            *) echo '?';;
        esac; done"#
    );
    Shell::new()
        .with("learner", script)
        .with("words", "a\nb c\n")
}

const AUDIT: &str = "audit --program 'sh learner' --words words";

#[test]
fn a_program_is_audited_on_texts_of_any_length_if_it_tells_its_state() {
    let report = program("").json(&format!("{AUDIT} --target words --informant"));
    assert_eq!(
        report["criteria"]["consistent"]["counterexample"]["text"],
        json!(["a", "b c"])
    );
    assert_eq!(report["criteria"]["learns"]["verdict"], "violated");
    assert_eq!(
        report["criteria"]["iterative"],
        json!({ "verdict": "none-found", "counterexample": null, "length": null })
    );
    assert_eq!(
        report["measured"],
        json!({ "mind_changes": null, "memory": { "strings": 1, "symbols": 3 } })
    );

    let report = program("state|memory) echo unknown;;").json(&format!("{AUDIT} --length 3"));
    assert_eq!(
        (
            &report["criteria"]["iterative"]["length"],
            &report["searched"]["situations"]
        ),
        (&json!(3), &json!(1 + 3 + 9 + 27))
    );
    assert_eq!(
        report["unchecked"]["memory"],
        "the learner does not report its memory"
    );
}

#[test]
fn a_program_can_be_run_and_transformed() {
    let shell = program("");
    let stages = &shell.json("run --program 'sh learner' a 'b c' --test a")["stages"];
    assert_eq!(
        (
            &stages[1]["contains"],
            &stages[2]["contains"],
            &stages[2]["guess"]
        ),
        (&json!(["a"]), &json!([]), &json!("only b c"))
    );

    shell.stdout(
        "tellset lab transform --program 'sh learner' --words words --by sorted -o sorted.toml",
    );
    assert_eq!(
        shell.json("audit sorted.toml")["criteria"]["set-driven"]["verdict"],
        "proved"
    );
}

#[test]
fn a_program_that_misbehaves_is_reported() {
    for (case, message) in [
        (
            "word) exit;;",
            "sh learner: it ended without answering \"word a\"",
        ),
        (
            "word) echo hello;;",
            "answered \"word a\" with \"hello\", where the protocol has `guess NAME` or `?`",
        ),
        ("covers) echo maybe;;", "`yes` or `no`"),
        (
            "memory) echo memory 1;;",
            "`memory STRINGS SYMBOLS` or `unknown`",
        ),
        (
            "pause) echo 'error no pauses, please';;",
            "with the error: no pauses, please",
        ),
        (
            r"word) printf '\377\n';;",
            "cannot read its answer to \"word a\"",
        ),
        (
            "word) head -c 1100000 /dev/zero 2>/dev/null;;",
            "1048576 bytes or more",
        ),
        (
            "word) count=$((count + 1)); echo guess $count;;",
            "not deterministic: on the text [a] it gave `guess 1`, then",
        ),
    ] {
        program(case).refuses(AUDIT, message);
    }
    let shell = program("word) ;;");
    shell.refuses(
        &format!("{AUDIT} --timeout 0.5"),
        "within 500ms; does it flush",
    );
    shell.refuses(
        "audit --program ./missing --words words",
        "./missing: cannot start it",
    );
    shell.refuses(
        "audit --program \"sh 'learner\" --words words",
        "open quote",
    );
    shell.refuses(
        "audit --program 'sh learner'",
        "give some with --words FILE",
    );
    shell.refuses(
        "run --program 'sh learner' \"$(cat words)\"",
        "it has a line break",
    );
}
