"""No secret is kept, and none is printed unless that is asked for."""

import io
import json
import random
import re

import pyarrow
import pyarrow.parquet
import pytest
import tellset
from command import ROOT, run
from leaks import planted, word

TIME = "2027-01-02T10:00:01Z"
FRAMES = {
    "plain": lambda text: f"{TIME} INFO {text}",
    "json": lambda text: json.dumps({"time": TIME, "level": "info", "msg": text}),
    "member": lambda text: json.dumps({"level": "info", "msg": "saw", "detail": text}),
    "logfmt": lambda text: f"time={TIME} level=info msg={json.dumps(text)} n=1",
    "trace": lambda text: (
        f"{TIME} ERROR job 7 failed\njava.io.IOException: {text}\n\tat a.B.c(B.java:1)"
    ),
    "wrapped": lambda text: json.dumps(
        {"log": f"{TIME} WARN {text}\n", "stream": "stderr"}
    ),
}
KEYED = [
    lambda secret: json.dumps({"msg": "login", "password": secret, "user": "ana"}),
    lambda secret: json.dumps({"msg": "call", "request": {"client_secret": secret}}),
    lambda secret: f"level=info msg=login password={secret} user=ana",
]


def unpacked(model):
    frame = pyarrow.py_buffer(model.read_bytes()[28:])
    return pyarrow.CompressedInputStream(frame, "zstd").read()


def plant(seed, frame, repeats):
    """The records of a log, and its secrets. Each stands once, or is repeated, or varies."""
    source, records, secrets = random.Random(seed), [], []
    for kind, message, maker in planted(source):
        if kind != "Random text without a cue":
            own = [maker(source) for _ in range(source.choice([1, repeats]))]
            records += [frame(message.format(secret)) for secret in own] * repeats
            secrets += own
    for keyed in KEYED:
        secrets.append(word(source))
        records += [keyed(secrets[-1])] * repeats
    source.shuffle(records)
    return "".join(f"{record}\n" for record in records), secrets


def outputs(folder, log):
    """All that the commands make of `log`, by command."""
    model, redacted, watched = (
        folder / name for name in ("model", "redacted", "watched")
    )
    before = folder / "before.log"
    before.write_text(FRAMES["trace"]("other") + "\n")
    commands = [
        ["learn", log, "-o", model],
        ["learn", log, "-o", redacted, "--redact", "--format", "json"],
        ["show", model, "--all"],
        ["export", model],
        ["export", model, "--to", "grok", "--format", "json"],
        ["watch", log, "-m", watched, "--no-follow"],
        ["watch", log, "--no-follow", "--format", "jsonl"],
        ["report", log],
        ["parse", log, "--mask"],
        ["parse", log, "--mask", "-m", redacted, "--format", "csv"],
        *(
            ["diff", before, log, "--fail-on", "never", "--format", form]
            for form in ("table", "json", "html")
        ),
    ]
    for command in commands:
        done = run(*command)
        yield command, done.stdout + done.stderr
    for path in (model, redacted, watched):
        yield path, unpacked(path)
    table = pyarrow.parquet.read_table(
        io.BytesIO(run("parse", log, "--mask", "--format", "parquet").stdout)
    )
    yield "parquet", str(table.to_pydict()).encode()


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("frame", FRAMES)
def test_no_output_has_a_planted_secret(frame, repeats, tmp_path):
    text, secrets = plant(f"{frame}{repeats}", FRAMES[frame], repeats)
    (log := tmp_path / "app.log").write_text(text)
    # A part of a secret is a leak too, and output may escape its signs.
    parts = {
        part for secret in secrets for part in re.findall("[0-9A-Za-z]{8,}", secret)
    }
    wanted = re.compile("|".join(map(re.escape, parts | set(secrets))).encode())
    assert len(wanted.findall(text.encode())) >= len(secrets)
    for command, output in outputs(tmp_path, log):
        assert wanted.findall(output) == [], command


LOG = b"""10:00:01 INFO login ana@example.org with password swordfish
10:00:02 ERROR commit 9fceb02d0ae598e95dc970b74767f19372d61af8 of job 81723 failed
java.io.IOException: bad token=abc123xyz
\tat a.B.c(B.java:1)
"""


def test_secrets_are_printed_on_request_and_ids_always(tmp_path):
    (log := tmp_path / "app.log").write_bytes(LOG)
    (before := tmp_path / "before.log").write_text("10:00:00 INFO start\n")
    assert b"swordfish" in run("parse", log).stdout
    for command in (["watch", log, "--no-follow"], ["report", log]):
        assert b"swordfish" in run(*command, "--reveal").stdout
    assert b"abc123xyz" in run("diff", before, log, "--reveal", status=1).stdout
    for command in (
        ["watch", log, "--no-follow"],
        ["report", log],
        ["parse", log, "--mask"],
    ):
        printed = run(*command).stdout
        assert (
            b"9fceb02d0ae598e95dc970b74767f19372d61af8" in printed
            and b"81723" in printed
        )


def test_python_masks_as_the_command_does():
    lines = LOG.decode().splitlines()
    model = tellset.learn(lines)
    assert "swordfish" in str(model.parse(lines).to_pydict())
    assert "swordfish" not in str(model.parse(lines, mask=True).to_pydict())
    assert tellset.Watcher().add(lines[0])[0].record.endswith("*** with password ***")
    assert tellset.Watcher(reveal=True).add(lines[0])[0].record == lines[0]


def test_show_all_prints_every_word_of_the_log_that_the_model_holds(tmp_path):
    log, model = ROOT / "examples/app.log", tmp_path / "model"
    run("learn", "-o", model, input=b"1 a b\n")
    of_format = unpacked(model).lower()
    run("watch", log, "-m", model, "--no-follow")
    held, printed = unpacked(model), run("show", model, "--all").stdout
    words = {
        found
        for found in re.findall(rb"\b[A-Za-z]{5,}\b", log.read_bytes())
        if found in held
    }
    assert len(words) > 30
    assert {
        found
        for found in words
        if found not in printed and found.lower() not in of_format
    } == set()


def test_the_secrets_of_an_old_model_are_masked_and_not_saved_again(tmp_path):
    folder = ROOT / "crates/tellset/tests/models/version_2_with_secrets"
    old, secrets = (
        folder / "model.tellset",
        re.compile(rb"swordfish|qwerty123|abcdefghijklmnop|marta"),
    )
    assert len(set(secrets.findall(unpacked(old)))) == 3
    for command in (
        ["show", old],
        ["show", old, "--all"],
        ["export", old],
        ["report", old],
    ):
        assert not secrets.search(run(*command).stdout), command
    assert b"swordfish" in run("show", old, "--reveal").stdout
    assert b"qwerty123" in run("show", old, "--all", "--reveal").stdout
    ids = {
        each["id"]
        for each in json.loads(run("show", old, "--format", "json").stdout)["templates"]
    }
    for more in ([], ["--mask"]):
        rows = run("parse", "-m", old, folder / "log.txt", *more).stdout.splitlines()
        assert {json.loads(row)["id"] for row in rows} == ids
    run("merge", old, "-o", tmp_path / "new")
    tellset.load(old).save(tmp_path / "saved")
    assert not secrets.search(unpacked(tmp_path / "new") + unpacked(tmp_path / "saved"))
