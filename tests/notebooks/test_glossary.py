"""The glossary: its terms can be found, and each link leads to a lesson that uses the term."""

import re

from .course import cells

TEXT = "\n".join(cell.source for cell in cells("glossary"))
TERMS = re.findall(r"^\| \[(.+?)\]\((.+?)\) \|", TEXT, re.MULTILINE)


def test_the_terms_are_in_alphabetical_order():
    names = [name.lower() for name, _ in TERMS]
    assert names and names == sorted(names)


def test_each_term_links_to_a_lesson_that_has_all_its_words():
    missing = []
    for name, lesson in TERMS:
        prose = " ".join(cell.source for cell in cells(lesson)).lower()
        if not all(word in prose for word in name.lower().split()):
            missing.append((name, lesson))
    assert missing == []
