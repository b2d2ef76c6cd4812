"""Before 3.11.5, and so on Debian 12, Python loses its place in `(?:...)*+`. `(?>...)*+` is safe.

The two mean the same, and no other test can tell them apart on a later Python.
"""

import ast
import re

import pytest

from tests.site import CHECKOUT
from tests.test_docs import PACKAGES

PART = re.compile(
    r"\\.|\[(?:\\.|[^\]\\])*\]|(?P<opens>\((?:\?>)?)"
    r"|(?P<closes>\))(?P<is_possessive>(?:[*+?]|\{[\d,]*\})\+)?"
)


def repeats_a_plain_group_possessively(pattern):
    opened = []
    for part in PART.finditer(pattern):
        if part["opens"]:
            opened.append(part["opens"])
        elif part["closes"] and opened and opened.pop() == "(" and part["is_possessive"]:
            return True
    return False


def texts_in(file):
    for node in ast.walk(ast.parse(file.read_text())):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        values = (part.value for part in parts if isinstance(part, ast.Constant))
        yield "".join(value for value in values if isinstance(value, str))


@pytest.mark.parametrize(
    ("pattern", "is_unsafe"),
    [(r"(?:a[)]\))*+", True), (r"(?>(a){1,2}+)", True), (r"(?>(?:a)b)++", False), ("(a)+", False)],
)
def test_the_form_is_recognised(pattern, is_unsafe):
    assert repeats_a_plain_group_possessively(pattern) == is_unsafe


def test_only_atomic_groups_are_repeated_possessively():
    files = (file for package in PACKAGES for file in (CHECKOUT / package).rglob("*.py"))
    texts = (text for file in files for text in texts_in(file))

    assert list(filter(repeats_a_plain_group_possessively, texts)) == []
