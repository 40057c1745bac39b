"""Downloads a package with its registry's own client, without running any of its code."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from .packages import Package, debian_suite

DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Leaves out Debian's packaging and the extra tarballs that hold bundled dependencies.
UPSTREAM_ARCHIVE = re.compile(
    r"(?!.*\.(debian|orig-[\w-]+)\.tar\.).*\.(whl|tgz|crate|tar\.(gz|xz|bz2))"
)


class DownloadError(Exception):
    pass


def download(package: Package, cache_folder: Path) -> Path:
    """The package's archive, downloaded unless the cache has it."""
    downloads = cache_folder / "downloads" / package.registry
    folder = downloads / f"{package.stem}-{package.version}"
    if not folder.exists():
        downloads.mkdir(parents=True, exist_ok=True)
        # Renamed only when whole, so that an interrupted download is not trusted later.
        with tempfile.TemporaryDirectory(dir=downloads) as scratch:
            partial = Path(scratch) / "partial"
            partial.mkdir()
            run_client(package, partial, cache_folder)
            partial.rename(folder)
    for path in sorted(folder.iterdir()):
        if UPSTREAM_ARCHIVE.fullmatch(path.name):
            return path
    raise DownloadError(f"no source archive in {folder}")


def run_client(package: Package, folder: Path, cache_folder: Path) -> None:
    name, version = package.name, package.version
    match package.registry:
        case "pypi":
            pip = [sys.executable, "-m", "pip", "download", "--no-deps"]
            wheel_only = ["--only-binary=:all:", "--ignore-requires-python"]
            run([*pip, *wheel_only, f"{name}=={version}"], folder)
        case "npm":
            run(["npm", "pack", "--ignore-scripts", f"{name}@{version}"], folder)
        case "crates":
            # Unlike `cargo fetch`, this takes the crate without its dependencies.
            run(["cargo", "info", f"{name}@{version}"], folder)
            home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
            for crate in home.glob(f"registry/cache/*/{name}-{version}.crate"):
                shutil.copy(crate, folder)
        case "debian":
            apt = private_apt(cache_folder / "apt")
            source = ["source", "--download-only", "--only-source"]
            run([*apt, *source, f"{name}={version}"], folder)
        case unknown:
            raise DownloadError(f"unknown registry {unknown}")


@cache
def private_apt(folder: Path) -> list[str]:
    """An apt-get command that knows source packages and leaves the system's lists alone."""
    for part in ("lists/partial", "empty", "cache"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    sources = folder / "sources.list"
    mirror = debian_mirror(folder)
    sources.write_text(
        f"deb-src [signed-by={DEBIAN_KEYRING}] {mirror} {debian_suite()} main\n"
    )
    settings = {
        "Dir::Etc::SourceList": sources,
        "Dir::Etc::SourceParts": folder / "empty",
        "Dir::State::Lists": folder / "lists",
        "Dir::Cache": folder / "cache",
    }
    apt = ["apt-get", *(f"-o{key}={path}" for key, path in settings.items())]
    run([*apt, "update"], folder)
    return apt


def debian_mirror(folder: Path) -> str:
    """The mirror that the system's apt uses."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirrors = run(query, folder).split()
    if not mirrors:
        raise DownloadError("apt knows no Debian mirror: run `apt-get update`")
    return mirrors[0]


def run(command: list[str], folder: Path) -> str:
    try:
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True
        ).stdout
    except FileNotFoundError as error:
        raise DownloadError(f"{command[0]} is not installed") from error
    except subprocess.CalledProcessError as error:
        raise DownloadError(error.stderr.strip()) from error
