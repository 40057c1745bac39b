"""Extraction of logging statements, on snippets and without the network."""

import io
import json
import subprocess
import tarfile

import pytest

from train.harvest import run
from train.harvest.download import DownloadError
from train.harvest.packages import Package, pinned_packages


def extract(language, code):
    return run.extract(Package("demo", "1", language, ""), [("file", code)])


def shown(parts):
    return "".join(
        part if isinstance(part, str) else "<{name}:{spec}>".format(**part)
        for part in parts
    )


STATEMENTS = {
    "python": {
        'log.info("to %s in %.1f%%", self.host, t)': "info to <host:s> in <t:f>%",
        'LOG.warning(f"got {len(x)} {{a}} " f"{y!r}")': "warn got <len:s> {a} <y:q>",
        'log.error("no {0} {k}".format(str(a), k=b["id"]))': "error no <a:s> <id:s>",
        'log.debug("at %(n)d\\nmore" % {"n": line})': "debug at <line:d>",
    },
    "c": {
        'syslog(LOG_ERR, "read %" PRIu64 ": %m\\n", c->n);': "error read <n:d>: <errno:m>",
        'x_warn("tag", "bad %.*s: %s", n, p, strerror(e));': "warn bad <p:s>: <strerror:s>",
        'DEBUG(("at %p", (void *)peer));': "debug at <peer:p>",
        'log_info("own %N verb", names, kind);': "info own <:s> verb",
        'Log(LogWarning, "Tag") << "lost " << a.name;': "warn lost <name:s>",
    },
    "go": {
        'klog.V(4).Infof("pod %q: %+v", p.Name, s)': "debug pod <Name:q>: <s:o>",
        'log.Printf("[WARN] slow %d", len(q))': "warn [WARN] slow <len:d>",
        'log.Println("open", path)': " open <path:s>",
        'level.Warn(l).Log("msg", "gone", "id", id)': "warn gone",
    },
    "java": {
        'log.info("{} of {}", new Object[] {a, b});': "info <a:s> of <b:s>",
        'LOG.warn("lost {}", conn.getId(), e);': "warn lost <getId:s>",
        'log.fine("a \\"b\\" " + (n + 1) + " ms");': 'debug a "b" <n:s> ms',
        'log.info(String.format("at %x%n", n));': "info at <n:x>",
    },
    "rust": {
        'warn!("no {} {id:?} {:#x}", p.display(), n);': "warn no <p:s> <id:o> <n:x>",
        'log::info!(target: "net", "a \\\n   pair");': "info a pair",
    },
    "javascript": {
        "x = /['/]/; log.info(`up ${a.port}`, err)": "info up <port:s> <err:s>",
        "debug('sent %j', body)": "debug sent <body:o>",
    },
    "ruby": {
        '@logger.info "up #{opts[:port]}" if loud': "info up <port:s>",
        'logger.debug { "got #{row.inspect}" }': "debug got <row:o>",
    },
}


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [(name, *case) for name, cases in STATEMENTS.items() for case in cases.items()],
)
def test_a_statement_reads_as_it_would_print(language, code, expected):
    (statement,) = extract(language, code)["statements"]
    assert f"{statement['level']} {shown(statement['parts'])}" == expected


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", '# log.info("a comment")\nparser.error("bad flag")'),
        ("python", 'log.info("%s: %s", a, b); log.info("forgot %s")'),
        ("c", 'show_dialog("hello there"); throw ParseError("bad token");'),
        ("c", 'log_error("never closed", (a'),
        ("go", 'fmt.Errorf("no file"); t.Fatalf("no file")'),
        ("rust", '#[cfg(test)]\nmod tests { fn f() { info!("a test"); } }'),
    ],
)
def test_what_is_no_statement(language, code):
    assert extract(language, code)["statements"] == []


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("go", 'log.Info("up", zap.Int("port", cfg.Port))'),
        ("go", 'log.WithFields(log.Fields{"port": cfg.Port}).\n\tInfo("up")'),
        ("go", 'klog.InfoS("up", "port", cfg.Port)'),
        ("rust", 'info!(port = %cfg.Port, "up")'),
        ("javascript", 'logger.info({ port: cfg.Port }, "up")'),
    ],
)
def test_keys(language, code):
    (statement,) = extract(language, code)["statements"]
    assert (statement["parts"], statement["keys"]) == (["up"], [["port", "cfg.Port"]])


def test_choices():
    (statement,) = extract("c", 'info("tls %s", ok ? "on" : "off");')["statements"]
    assert statement["parts"][1]["choices"] == ["on", "off"]


def test_errors_and_vocabulary():
    code = """
        struct Pool { state: State }
        enum State { #[error("no {name} here")] Idle, Busy(u8) }
        const MODE: &str = "read only";
    """
    found = extract("rust", code)
    assert [shown(parts) for parts in found["errors"]] == ["no <name:s> here"]
    assert found["constants"] == ["read only"]
    assert found["classes"] == ["Pool"]
    assert found["enums"] == [["Idle", "Busy"]]


def test_harvest_reads_own_code_and_reports_what_it_could_not_get(
    tmp_path, monkeypatch
):
    folder = tmp_path / "downloads/npm/demo-1"
    folder.mkdir(parents=True)
    with tarfile.open(folder / "demo-1.tgz", "w:gz") as tar:
        for path in (
            "lib/b.js",
            "lib/a.js",
            "test/c.js",
            "vendor/d.js",
            "lib/redis.js",
        ):
            code = f"log.info('in {path}')\n".encode()
            member = tarfile.TarInfo(f"package/{path}")
            member.size = len(code)
            tar.addfile(member, io.BytesIO(code))
    pins = [Package(name, "1", "javascript", "npm") for name in ("absent", "demo")]
    monkeypatch.setattr(run, "pinned_packages", lambda: pins)

    def refuse(command, **_):
        raise subprocess.CalledProcessError(1, command, stderr="not found")

    monkeypatch.setattr(subprocess, "run", refuse)
    with pytest.raises(DownloadError, match="absent 1: not found"):
        run.harvest(tmp_path)
    found = json.loads((tmp_path / "statements/demo.json").read_text())
    assert [each["file"] for each in found["statements"]] == ["lib/a.js", "lib/b.js"]


def test_no_two_packages_share_an_output_file():
    stems = [package.stem for package in pinned_packages()]
    assert len(stems) == len(set(stems))
