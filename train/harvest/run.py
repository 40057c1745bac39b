"""Turns each pinned package into one JSON file."""

import hashlib
import json
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from .archives import source_files
from .download import DownloadError, download
from .errors import error_texts
from .packages import Package, pinned_packages
from .source import Source
from .statements import Statement, statements
from .vocabulary import class_names, constants, enums

DEFAULT_CACHE = Path.home() / ".cache" / "tellset-train"
# Caps, so that no package's habits outweigh the others'.
MAX_STATEMENTS = 3000
MAX_OF_A_KIND = 3000

Item = TypeVar("Item")


def harvest(cache: Path) -> None:
    """Brings `<cache>/statements` up to date with the pins and with this code.

    Raises DownloadError, after the other packages are done, if any could not be had.
    """
    cache = cache.expanduser().resolve()
    output, stamps = cache / "statements", cache / "stamps"
    for folder in (output, stamps):
        folder.mkdir(parents=True, exist_ok=True)
    packages = {f"{package.stem}.json": package for package in pinned_packages()}
    # A package taken off the list must not go on feeding the model.
    for path in output.glob("*.json"):
        if path.name not in packages:
            path.unlink()
    code = code_digest()
    failures = []
    for file_name, package in packages.items():
        target, stamp = output / file_name, stamps / package.stem
        inputs = f"{package} {code}"
        if target.exists() and stamp.exists() and stamp.read_text() == inputs:
            continue
        try:
            archive = download(package, cache)
        except DownloadError as error:
            failures.append(f"{package.name} {package.version}: {error}")
            continue
        found = extract(package, source_files(archive, package.language))
        partial = target.with_suffix(".partial")
        partial.write_text(json.dumps(found))
        partial.replace(target)
        stamp.write_text(inputs)
        print(f"{package.name}: {len(found['statements'])} statements", file=sys.stderr)
    if failures:
        raise DownloadError("\n".join(["could not download:", *failures]))


def code_digest() -> str:
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, modules))).hexdigest()


def extract(package: Package, files: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The output for a package, from the paths and texts of its files."""
    by_file: dict[str, list[Statement]] = {}
    finders = {
        "errors": error_texts,
        "constants": constants,
        "classes": class_names,
        "enums": enums,
    }
    found: dict[str, list[object]] = {kind: [] for kind in finders}
    for path, text in files:
        source = Source(path, text, package.language)
        by_file[path] = list(statements(source))
        for kind, find in finders.items():
            found[kind].extend(find(source))
    return {
        "package": package.name,
        "language": package.language,
        "statements": whole_files_within_cap(by_file),
        **{kind: distinct_within_cap(items) for kind, items in found.items()},
    }


def scattered(key: str) -> int:
    """A repeatable order that spreads a sample over the whole package."""
    return zlib.crc32(key.encode())


def whole_files_within_cap(by_file: dict[str, list[Statement]]) -> list[Statement]:
    kept, room = [], MAX_STATEMENTS
    for path in sorted(by_file, key=scattered):
        if len(by_file[path]) <= room:
            kept.append(path)
            room -= len(by_file[path])
    return [statement for path in sorted(kept) for statement in by_file[path]]


def distinct_within_cap(items: list[Item]) -> list[Item]:
    distinct = {repr(item): item for item in items}
    return [distinct[key] for key in sorted(distinct, key=scattered)[:MAX_OF_A_KIND]]
