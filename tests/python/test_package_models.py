"""What the package does with a model, against the command."""

import doctest
import io
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pages
import pyarrow.parquet as pq
import pytest
import tellset
from command import run


@pytest.fixture(scope="module")
def model(example):
    return tellset.learn(example)


def counts(model):
    return {each.id: each.count for each in model.templates}


def test_a_file_parses_into_the_commands_table(model, example):
    written = run("parse", example, "--format", "parquet").stdout
    assert model.parse(example).equals(pq.read_table(io.BytesIO(written)))


def test_lines_parse_into_a_table_that_lines_up(model, example, example_lines):
    table = model.parse(example_lines * 10)
    assert table["line"].to_pylist() == list(range(1, 10 * len(example_lines) + 1))
    first = table[: len(example_lines)]
    assert first.filter(first["id"].is_valid()).equals(model.parse(example))


def test_rows_are_numbered_by_element_not_by_line():
    model = tellset.learn(["job 1 done"])
    table = model.parse(
        ["job 1 done\njob 2 done\n", None, "disk full", "job 3 done\r\n"]
    )
    assert table["line"].to_pylist() == [1, 1, 2, 3, 4]
    assert table["job"].to_pylist() == [1, 2, None, None, 3]
    assert table["raw"].to_pylist() == [None, None, None, "disk full", None]


def test_only_picks_templates(model, example_lines):
    last = model.templates[-1]
    assert (
        model.parse(example_lines, only=last.id[:10])["id"].to_pylist()
        == [last.id] * last.count
    )
    with pytest.raises(tellset.SettingError, match="no template"):
        model.parse(example_lines, only="xyz")


def test_match_reads_a_line_as_the_command_does(model, example, example_lines):
    for row in map(json.loads, run("parse", example).stdout.splitlines()):
        found = model.match(example_lines[row["line"] - 1])
        assert (found.template.id, list(found.fields)) == (
            row["id"],
            list(row["fields"]),
        )
    assert model.match("nothing like it") is None
    assert model.match(None) is None


def test_parts_merge_and_update_into_the_whole(model, example_lines):
    cut = next(i for i in range(900, 1000) if example_lines[i][0].isdigit())
    first, second = (
        tellset.learn(example_lines[:cut]),
        tellset.learn(example_lines[cut:]),
    )
    for whole in (
        first.update(example_lines[cut:]),
        second.merge(first),
        tellset.merge([first, second]),
    ):
        assert (
            whole == model
            and hash(whole) == hash(model)
            and counts(whole) == counts(model)
        )
    assert first.lines == cut


def test_a_model_survives_saving_and_pickling(model, printed, tmp_path):
    model.save(path := tmp_path / "app.tellset")
    assert json.loads(run("show", path, "--format", "json").stdout) == printed
    for copy in tellset.load(path), pickle.loads(pickle.dumps(model)):
        assert copy == model and copy.templates == model.templates


def test_faults_of_models(model, tmp_path):
    (log := tmp_path / "app.log").write_text("job 1 done\n")
    for call in (
        lambda: model.save(log),
        lambda: tellset.load(log),
        lambda: tellset.Model.from_bytes(model.to_bytes()[:-9]),
        lambda: model.redacted().update(log),
    ):
        with pytest.raises(tellset.ModelError):
            call()
    assert log.read_text() == "job 1 done\n"


def test_diff_is_the_commands_for_every_kind_of_side(tmp_path):
    before = (
        ["job 1 done"] * 900
        + ["cache hit"] * 900
        + ["retry 1"] * 20
        + ["lease lost"] * 50
    )
    after = (
        ["job 2 done"] * 900
        + ["cache hit"] * 900
        + ["retry 2"] * 500
        + ["disk 3 is full"]
    )
    old, new, saved = tmp_path / "old", tmp_path / "new", tmp_path / "saved"
    old.write_text("\n".join(before))
    new.write_text("\n".join(after))
    tellset.learn(old).save(saved)
    shown = json.loads(run("diff", old, new, "--format", "json", status=1).stdout)
    for sides in (
        (old, new),
        (iter(before), iter(after)),
        (saved, after),
        (tellset.load(saved), new),
    ):
        found = tellset.diff(*sides)
        for status in "new", "gone", "changed":
            [statement], [expected] = getattr(found, status), shown[status]
            assert (statement.id, statement.after) == (
                expected["id"],
                expected["after"],
            )
        assert (
            found
            and found.changed[0].rate.factor == shown["changed"][0]["rate"]["factor"]
        )
    assert not tellset.load(saved).diff(old)


def test_diff_tells_new_values_and_causes():
    failure = "10:00:01 ERROR job 1 ended with status {}\n\t{}: no luck\n"
    before = (failure.format(1, "KeyError") * 9).splitlines()
    after = before + failure.format(7, "OSError").splitlines()
    [changed] = tellset.diff(before, after).changed
    assert changed.new_values == (tellset.NewValue("status", "7", 1, ("1",)),)
    assert changed.new_causes == (tellset.NewCause("OSError: no luck", 1),)


@pytest.mark.parametrize("dialect", ["regex", "grok"])
def test_an_export_is_the_commands(model, dialect, tmp_path):
    model.save(path := tmp_path / "app.tellset")
    shown = run("export", path, "--to", dialect).stdout.decode().splitlines()
    assert [each.expression for each in model.export(dialect)] == shown


def test_a_notebook_shows_markup_as_text():
    model = tellset.learn(["<script>alert()</script> was typed"])
    for page in model._repr_html_(), tellset.diff(["job done"], model)._repr_html_():
        assert "was typed" in page and "<script" not in page


def test_a_watcher_tells_the_commands_changes(model, example, example_lines):
    text = example.read_bytes()
    shown = run("watch", "--format", "json", input=text).stdout.splitlines()
    watcher = tellset.Watcher()
    changes = [change for line in example_lines for change in watcher.add(line)]
    told = [
        (each["change"], each["id"], each["line"]) for each in map(json.loads, shown)
    ]
    assert [(each.change, each.id, each.line) for each in changes] == told
    assert all(watcher.template(change.id) in watcher.templates for change in changes)
    assert watcher.model() == model and counts(watcher.model()) == counts(model)


def test_a_watcher_goes_on_after_pickling():
    watcher = tellset.Watcher(header="")
    [change] = watcher.add("job 1 done")
    copy = pickle.loads(pickle.dumps(watcher))
    assert copy.covers("job 2 done") and not copy.covers("disk full")
    assert copy.add("job 2 done") == copy.add(None) == [] and copy.last_id == change.id
    assert (copy.model().records, copy.model().lines, watcher.model().records) == (
        2,
        3,
        1,
    )


def test_threads_share_a_watcher():
    watcher = tellset.Watcher()
    with ThreadPoolExecutor(4) as pool:
        changes = list(
            pool.map(watcher.add, ["job 1 done\n" * 10_000, "job 2 done"] * 8)
        )
    assert sum(map(len, changes)) == 1 and watcher.model().records == 80_008


def test_the_packages_command_is_the_command(example, printed):
    command = [sys.executable, "-m", "tellset", "learn"]
    assert (
        json.loads(subprocess.check_output([*command, example, "--format", "json"]))
        == printed
    )
    assert subprocess.run([*command, "no-such.log"], check=False).returncode == 2


def test_the_stubs_describe_the_native_module(tmp_path):
    (settings := tmp_path / "mypy.ini").write_text(
        "[mypy]\nignore_missing_imports = True\n"
    )
    command = ["-m", "mypy.stubtest", "--mypy-config-file", settings, "tellset._native"]
    subprocess.run([sys.executable, *command], check=True)


def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages.check("python.md")
    assert doctest.testmod(tellset) == (0, 3)
