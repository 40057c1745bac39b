"""The pinned list of packages."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

PINS = Path(__file__).parent.parent / "packages.toml"


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    language: str
    registry: str

    @property
    def stem(self) -> str:
        """The name as part of a file name, which a scoped npm name cannot be."""
        return self.name.lstrip("@").replace("/", "-")


def debian_suite() -> str:
    return str(tomllib.loads(PINS.read_text())["debian_suite"])


def pinned_packages() -> list[Package]:
    """Every package, the languages taking turns so that a partial run holds them all."""
    ranked = [
        (rank, Package(name, version, language, registry))
        for language, registries in tomllib.loads(PINS.read_text()).items()
        if isinstance(registries, dict)
        for registry, versions in registries.items()
        for rank, (name, version) in enumerate(versions.items())
    ]
    return [package for _, package in sorted(ranked, key=lambda pair: pair[0])]
