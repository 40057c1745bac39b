"""What can go wrong. A message names the input, the place and the cause."""


class Error(Exception):
    """The base of tellset's exceptions."""


class FileError(Error, OSError):
    """A file could not be opened, read, decompressed or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class InputError(Error, ValueError):
    """An input is no log, or passes a limit."""


class ModelError(Error, ValueError):
    """A model is damaged, is too new, cannot be saved or cannot be used as asked."""


class SettingError(Error, ValueError):
    """An argument makes no sense."""


class LearnerError(Error):
    """A learner under audit does not behave as a learner must."""
