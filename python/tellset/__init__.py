"""Turns raw logs into templates and typed fields, with no configuration.

>>> import tellset
>>> model = tellset.learn(["job 17 took 30 ms", "job 18 took 4 ms"])
>>> [(found.template, found.count) for found in model.templates]
[('job <*> took <*> ms', 2)]

`tellset.exact` has the exact learners, `tellset.lab` the auditor, and `tellset.spark` runs on Spark.
"""

from . import exact, lab
from ._model import Model, Sample, diff, learn, learn_sample, load, merge
from ._native import VERSION
from ._results import (
    Change,
    Diff,
    Expression,
    Field,
    Match,
    NewCause,
    NewValue,
    RateChange,
    Statement,
    Template,
)
from ._sources import Options, Source
from ._watcher import Watcher
from .errors import (
    Error,
    FileError,
    InputError,
    LearnerError,
    MissingFileError,
    ModelError,
    SettingError,
)

__version__ = VERSION

__all__ = [
    "Change",
    "Diff",
    "Error",
    "Expression",
    "Field",
    "FileError",
    "InputError",
    "LearnerError",
    "Match",
    "MissingFileError",
    "Model",
    "ModelError",
    "NewCause",
    "NewValue",
    "Options",
    "RateChange",
    "Sample",
    "SettingError",
    "Source",
    "Statement",
    "Template",
    "Watcher",
    "diff",
    "exact",
    "lab",
    "learn",
    "learn_sample",
    "load",
    "merge",
]
