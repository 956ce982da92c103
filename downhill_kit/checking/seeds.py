"""Random numbers that belong to one student."""

import hashlib
import json
import unicodedata

import numpy as np

SEED_WORDS = "<u4"  # RandomState is seeded with unsigned numbers of 32 bits.


def plain_id(student_id: str | int) -> str:
    """Capitals, and spaces at the ends, make no difference."""
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def same_id(one: str, other: str) -> bool:
    return plain_id(one) == plain_id(other)


def random_for(student_id: str | int, course_code: str, topic: str) -> np.random.RandomState:
    """The same numbers on every computer: unlike Generator, RandomState never changes."""
    if not isinstance(student_id, str | int):
        raise ValueError('Put your ID in quotes, as in STUDENT_ID = "ab123".')
    if not plain_id(student_id):
        print("These are practice data, which earn no marks. Set STUDENT_ID, and run this again.")
    words = json.dumps([plain_id(student_id), course_code, topic])
    digest = hashlib.sha256(words.encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype=SEED_WORDS))
