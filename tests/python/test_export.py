"""Exported expressions in RE2, Python's re and Grok, against what `tellset parse` finds."""

import json
import random
import re

import pytest
from command import ROOT, binary, run
from export import ENGINES, compare

WORDS = ["ada", "José", "can't", "b-tree", "x.y", "kim"]
VALUES = [
    *["7", "-12", "0.5", "1e-9", "30ms", "4KiB", "null", "true", "deadbeef", "a1b2"],
    *["10.0.0.1", "fe80::1", "/var/x.log", "./é/ü", "C:\\tmp\\a", "0a:1b:2c:3d:4e:5f"],
    *["http://h:80/a?b=1&c=2", "123e4567-e89b-12d3-a456-426614174000"],
]
PHRASES = ["", "disk is full", "a (b, c) d", '"x, y) z"', "[1, [2, 3]]", "code=5 now"]
STATEMENTS = [
    "user {word} signed in from {ip}:{n}",
    "cache entry {value} was evicted after {n} ms",
    "request failed: {phrase}",
    "queue state (name={word}, last={value}, items=[{list}]) saved",
    'opened "{word} {value}" for reading',
    "regex ^a+(b|c)*$ and %{{WORD:x}} \\d {{2}} <*> cost {n}%",
    "订单{n}支付完成，金额{n}元",
    "retry {n}/{n} of job {value}",
    "lease ends at 2027-01-02 10:00:{s} or later",
]
HEADERS = {
    "none": "",
    "iso": "2027-01-02T10:00:{s}.123Z {level} ",
    "padded": "2027-01-02 10:00:{s},001 {level:<5} [pool {n}] org.app.Main - ",
    "syslog": "Jan  2 10:00:{s} host{n} {program}: ",
    "glog": "{level[0]}0102 10:00:{s}.000123 {n:>7} main.go:{n}] ",
    "pipes": "20270102-10:00:{s}:7|Step|{n}|",
    "brackets": "[Sat Jan 02 10:00:{s} 2027] [{level}] ",
    "uptime": "[{n:>5}.000123] ",
    "colours": "\x1b[2m10:00:{s}\x1b[0m \x1b[32m{level}\x1b[0m ",
    "runtime": "2027-01-02T10:00:{s}.1Z stdout F {level} ",
}


def fill(text, rng):
    return text.format(
        word=rng.choice(WORDS),
        value=rng.choice(VALUES),
        phrase=rng.choice(PHRASES),
        list=", ".join(rng.sample("12345", rng.randrange(4))),
        ip=f"10.0.0.{rng.randrange(256)}",
        n=rng.randrange(1000),
        s=rng.randrange(10, 60),
        level=rng.choice(["INFO", "WARN", "ERROR"]),
        program=rng.choice(["kernel", "sshd[12]", "app(auth)[7]"]),
    )


def messages(rng):
    return [fill(statement, rng) for statement in STATEMENTS * 25]


def records(rng):
    for number, message in enumerate(messages(rng)):
        members = {"ts": fill("2027-01-02T10:00:{s}Z", rng), "level": "info"}
        members |= {"msg": message, "took": rng.random()}
        if number % 3 == 0:
            members["err"] = rng.choice(PHRASES + VALUES)
        yield dict(rng.sample(list(members.items()), len(members)))


def as_json(rng):
    nested = [{"took": [1, {"msg": "]"}]}, [], None]
    for record in records(rng):
        extra = {"data": rng.choice(nested)} if "err" in record else {}
        yield json.dumps(record | extra, ensure_ascii=rng.random() < 0.5)


def as_logfmt(rng):
    def quoted(value):
        is_bare = re.fullmatch(r"[\w.:/-]+", str(value))
        return value if is_bare else json.dumps(value, ensure_ascii=False)

    for record in records(rng):
        yield " ".join(f"{key}={quoted(value)}" for key, value in record.items())


def wrapped(rng):
    for message in messages(rng):
        line = fill(HEADERS["iso"], rng) + message + "\n"
        yield json.dumps(
            {"log": line, "stream": "stdout", "time": "2027-01-02T10:00:00Z"}
        )


def with_inner_objects(rng):
    time = {"$date": "2027-01-02T10:00:01Z"}
    for message in messages(rng):
        fields = {"message": message + rng.choice(["", "\n  at main"]), "n": 3}
        yield json.dumps({"t": time, "level": "INFO", "fields": fields, "target": "a"})


def after_text(rng):
    return [fill(HEADERS["syslog"], rng) + line for line in as_json(rng)]


def mixed(rng):
    headers = [HEADERS[name] for name in ("iso", "syslog", "brackets")]
    plain = [fill(rng.choice(headers), rng) + message for message in messages(rng)]
    return [*plain, *as_json(rng), *as_logfmt(rng)]


def assert_same_as_parse(log, *settings):
    found = list(compare(binary(), log, list(ENGINES), *settings))
    assert found
    misses = {
        miss.rpartition("  ")[2]: f"{engine}: {miss}: {line}"
        for engine, line, miss in found
        if miss
    }
    assert not misses, "\n".join(misses.values())


def save(tmp_path, lines, end="\n"):
    log = tmp_path / "in.log"
    log.write_bytes("".join(line + end for line in lines).encode())
    return log


def test_the_example_log():
    assert_same_as_parse(ROOT / "examples/app.log")


@pytest.mark.parametrize("header", HEADERS)
def test_plain_text(tmp_path, header):
    rng = random.Random(header)
    lines = [fill(HEADERS[header], rng) + message for message in messages(rng)]
    assert_same_as_parse(save(tmp_path, lines, rng.choice(["\n", "\r\n"])))


@pytest.mark.parametrize(
    "write", [as_json, as_logfmt, wrapped, with_inner_objects, after_text, mixed]
)
def test_structured_records(tmp_path, write):
    assert_same_as_parse(save(tmp_path, write(random.Random(1))))


def test_a_variable_takes_no_more_than_one_token(tmp_path):
    names = [f"lib{n}" for n in range(20)] + ["g++-12", "g++"]
    assert_same_as_parse(
        save(tmp_path, [f"install {name}:amd64 now" for name in names])
    )


def test_a_header_and_values_that_the_user_gave(tmp_path):
    lines = [f"{who}@web{n} >> order AB CD placed" for n, who in enumerate(WORDS)]
    settings = ["--header", "<who> >>", "--value", "order (?<order>[A-Z]+ [A-Z]+)"]
    assert_same_as_parse(save(tmp_path, lines), *settings)


def test_secrets_without_digits_are_values(tmp_path):
    lines = [
        "mail (ana@example.org,bo+news@example.org) left [a b c]",
        "mail (carl@example.org,ana@example.org) left []",
        "login with password swordfish [a b c]",
        "login with password sw!rd#fish []",
        "sent Authorization: Bearer abcdefghijklmnop [a b c]",
        "sent Authorization: Bearer qrstuvwxyzqrstuv []",
    ]
    assert_same_as_parse(save(tmp_path, lines))


def export(tmp_path, lines):
    model = tmp_path / "model"
    run("learn", save(tmp_path, lines), "-o", model)
    return run("export", model, "--to", "regex")


def test_an_expression_is_anchored_inert_and_plain_where_it_can_be(tmp_path):
    written = export(tmp_path, ["bell \x07 a1 rang", "bell \x07 b2 rang"]).stdout
    assert written == rb"^\s*bell\s+\x07\s+(?P<value>\S+)\s+rang\s*$" + b"\n"


@pytest.mark.parametrize("write", [json.dumps, None])
def test_a_long_record_that_fails_at_its_end_does_not_hang(tmp_path, write):
    def line(members):
        return write(members) if write else " ".join(map("=".join, members.items()))

    members = {"msg": "done"} | {
        f"key{a}{b}": "v" for a in "abcdefg" for b in "abcdefg"
    }
    (expression,) = export(tmp_path, [line(members)]).stdout.decode().splitlines()
    assert re.match(expression, line(members))
    assert not re.match(expression, line(members | {"other": "v"}))


def test_a_record_inside_a_string_is_reported(tmp_path):
    inner = json.dumps({"level": "info", "msg": "started"})
    noted = export(tmp_path, [json.dumps({"log": inner, "stream": "stdout"})]).stderr
    assert b"a string in another record" in noted
