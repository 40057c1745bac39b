"""Downloads open-source packages and extracts their logging statements."""

from .run import DEFAULT_CACHE, harvest

__all__ = ["DEFAULT_CACHE", "harvest"]
