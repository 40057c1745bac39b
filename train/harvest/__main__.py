import argparse
import sys
from pathlib import Path

from .download import DownloadError
from .run import DEFAULT_CACHE, harvest

parser = argparse.ArgumentParser(
    prog="python -m train.harvest",
    description="Writes the logging statements of pinned packages to CACHE/statements.",
)
parser.add_argument("cache", nargs="?", type=Path, default=DEFAULT_CACHE)
try:
    harvest(parser.parse_args().cache)
except DownloadError as error:
    sys.exit(str(error))
