"""Runs the Python examples of a page of the manual."""

import doctest
import re

from command import ROOT


def check(page, **names):
    path = ROOT / "docs" / page
    # A blank line ends an example's output, and a fence does not.
    text = re.sub(r"(?m)^```.*$", "", path.read_text(encoding="utf-8"))
    examples = doctest.DocTestParser().get_doctest(text, names, page, str(path), 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried > 0 and failed == 0
