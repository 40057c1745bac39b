"""The online miner."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, Unpack

from . import _native, _sources
from ._model import Model, learned
from ._results import Change, Template, build
from ._sources import Options


class Watcher(_native.Watcher):
    """Learns a line at a time, and says what changed. Threads may share one.

    Its templates change only on a record that they do not cover, and go on covering whatever
    they have covered. Given a `model`, it goes on from there.
    """

    _options: Options

    def __new__(cls, model: Model | None = None, **options: Unpack[Options]) -> Self:
        if not isinstance(model, Model | None):
            raise TypeError(f"a watcher goes on from a Model, not from {model!r:.60}")
        native = model._native if model else None
        watcher = super().__new__(cls, native, _sources.keywords(options))
        watcher._options = options
        return watcher

    @property
    def templates(self) -> list[Template]:
        """The published templates, the oldest first. For their counts, see `model`."""
        return [build(Template, found) for found in self._published()]

    def template(self, id: str) -> Template | None:
        """The template that has, or has taken the place of, any id that was ever published."""
        found = self._resolve(id)
        return build(Template, found) if found else None

    def model(self) -> Model:
        """What `learn` would find in all lines so far. A new watcher can go on from it."""
        return learned(self._model())

    @staticmethod
    def _change(found: Mapping[str, Any]) -> Change:
        return build(Change, found)

    def __reduce__(self) -> tuple[Callable[[Model], Self], tuple[Model]]:
        return partial(type(self), **self._options), (Model(self._model()),)

    def __repr__(self) -> str:
        return f"<tellset.Watcher: {len(self._published()):,} templates>"
