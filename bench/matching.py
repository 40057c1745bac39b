"""Times `tellset parse -m` with few and with many templates, and on lines built to backtrack.

    python bench/matching.py [--tellset PATH]

Prints processor time, less that of loading the model.
"""

import argparse
import json
import random
import string
import subprocess
import tempfile
from pathlib import Path

from timing import TELLSET, cpu_seconds

LINES = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tellset", type=Path, default=TELLSET)
    tellset = parser.parse_args().tellset
    rng = random.Random(1)
    words = ["".join(rng.sample(string.ascii_lowercase, 7)) for _ in range(300)]

    def statement() -> str:
        signs = (rng.choice([" ", " ", ", ", ": ", "; "]) for _ in range(6))
        text = "".join(word + sign for word, sign in zip(rng.sample(words, 6), signs))
        return text + "[{}] {}\n"

    with tempfile.TemporaryDirectory() as folder:
        for count in (200, 20_000):
            model, statements = (
                Path(folder, str(count)),
                [statement() for _ in range(count)],
            )
            learned = subprocess.check_output(
                [tellset, "learn", "--redact", "-o", model, "--format", "json"],
                input="".join(
                    s.format(v, 1) for s in statements for v in ("1", "1, 2")
                ).encode(),
            )
            parse = [tellset, "parse", "-m", model, "--format", "template"]
            loading = cpu_seconds(*parse)

            # A new word gives each line a shape of its own.
            def fresh() -> str:
                return "".join(rng.choices(string.ascii_lowercase, k=8))

            text = "".join(
                rng.choice(statements).format(fresh(), n) for n in range(LINES)
            )
            each = (cpu_seconds(*parse, text=text) - loading) / LINES
            print(
                f"{len(json.loads(learned)['templates'])} templates: {each * 1e6:.1f} µs a line"
            )
            for length, lines in ((30, 50_000), (300, 500), (30_000, 200)):
                soups = (
                    " ".join(rng.choices(words, k=length)) + "\n" for _ in range(lines)
                )
                each = (cpu_seconds(*parse, text="".join(soups)) - loading) / lines
                print(
                    f"  {length} of their words, matching none: {each * 1e6:.0f} µs a line"
                )


if __name__ == "__main__":
    main()
