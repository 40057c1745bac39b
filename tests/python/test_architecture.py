"""The layers and the names that docs/architecture.md promises."""

import re
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from command import ROOT

LAYERS = {
    "core": set(),
    "text": set(),
    "lab": {"core"},
    "exact": {"core", "text"},
    "mine": {"core", "text"},
    "tellset": {"core", "text", "exact", "mine"},
    "cli": {"core", "lab", "tellset"},
    "python": {"core", "lab", "tellset", "cli"},
}


def sources(crate):
    """The code of each file, by its path within the crate, without comments and tests."""
    folder = ROOT / "crates" / crate / "src"
    for path in folder.rglob("*.rs"):
        if path.name != "tests.rs":
            code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", path.read_text())[0]
            yield path.relative_to(folder).with_suffix(""), re.sub("//.*", "", code)


def first_names(code, root):
    """The names that follow `root::`, also within braces."""
    for path in re.findall(rf"(?<![:\w]){root}::(\{{[^;]*\}}|\w+)", code):
        yield from re.findall(r"(?:^|[{,]\s*)(\w+)", re.sub(r"::\{[^{}]*\}", "", path))


@pytest.mark.parametrize("crate", LAYERS)
def test_a_crate_uses_only_the_layers_below_it(crate):
    manifest = tomllib.loads((ROOT / "crates" / crate / "Cargo.toml").read_text())
    used = {name.removeprefix("tellset-") for name in manifest["dependencies"]}
    assert used & LAYERS.keys() <= LAYERS[crate]


@pytest.mark.parametrize("crate", LAYERS)
def test_modules_form_no_cycle(crate):
    files = dict(sources(crate))
    homes = {path.parts[0]: path.parts[0] for path in files}
    root = next(code for path, code in files.items() if str(path) == "lib")
    for module, names in re.findall(r"pub use (\w+)::([^;]+);", root):
        homes |= dict.fromkeys(re.findall(r"\b[A-Z]\w+", names), module)
    imports = defaultdict(set)
    for path, code in files.items():
        depth = len(path.parts) - (path.name == "mod")
        for prefix in ("crate", "::".join(["super"] * depth)):
            found = {homes.get(name) for name in first_names(code, prefix)}
            imports[path.parts[0]] |= found - {None, path.parts[0]}
    assert any(imports.values())
    TopologicalSorter(imports).prepare()


def test_the_engine_has_one_type_for_each_name():
    homes = defaultdict(list)
    for crate in ("text", "mine", "tellset"):
        for path, code in sources(crate):
            # The file format mirrors the engine on purpose, and the search keeps its types to itself.
            if path.name in ("schema", "legacy") or path.parts[0] == "generalise":
                continue
            definition = r"^(?:pub\S* )?(?:struct|enum|trait) (\w+)"
            for name in re.findall(definition, code, re.MULTILINE):
                homes[name].append(f"{crate}/{path}")
    assert len(homes) > 100
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
