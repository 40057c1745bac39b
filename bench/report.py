"""Times `tellset report` and its page: python bench/report.py [LOG...]

A generated log of 10,000 templates is always among the inputs. Needs Playwright and Chromium.
"""

import argparse
import itertools
import random
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from timing import TELLSET, best


def write_wide_log(path: Path) -> None:
    names = ["".join(letters) for letters in itertools.product("bcdfghjklm", repeat=4)]
    chance = random.Random(1)
    with path.open("w") as log:
        for at, name in enumerate(names + chance.choices(names, k=190_000)):
            time = f"2027-01-02 {at // 10_000:02}:{at // 200 % 50:02}:{at % 60:02}"
            values = f"x{name}={chance.randrange(10**6)} y{name}={chance.randrange(9)}"
            log.write(f"{time} INFO q{name} w{name} {values} z{name}\n")


def browse(tab: Page, page: Path) -> list[float]:
    """Milliseconds of the browser's main thread to load, to sort and to search for the first time."""
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        tab.evaluate(
            "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"
        )
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(
            float(m["value"]) for m in metrics if m["name"] == "TaskDuration"
        )

    tab.goto(page.as_uri())
    marks = [0.0, spent()]
    tab.evaluate("document.querySelector('#columns .template').click()")
    marks.append(spent())
    tab.evaluate("document.getElementById('search').focus()")
    tab.keyboard.press("f")
    marks.append(spent())
    return [end - start for start, end in itertools.pairwise(marks)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, nargs="*")
    parser.add_argument("--binary", default=TELLSET)
    args = parser.parse_args()
    print(f"{'log':22}  log MB      s   peak MB  page MB  load ms  sort ms  search ms")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        wide, page = Path(folder, "10000-templates.log"), Path(folder, "page.html")
        write_wide_log(wide)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for log in [wide, *args.logs]:
            cost = best(args.binary, "report", log, "-o", page)
            tab = browser.new_page()
            load, sort, search = browse(tab, page)
            tab.close()
            print(
                f"{log.name:22}{log.stat().st_size / 1e6:8.1f}{cost.seconds:7.2f}{cost.megabytes:10.0f}"
                f"{page.stat().st_size / 1e6:9.2f}{load:9.0f}{sort:9.0f}{search:11.0f}"
            )


if __name__ == "__main__":
    main()
