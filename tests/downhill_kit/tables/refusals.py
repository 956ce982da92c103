"""What the tests of the reader's one rule share."""

import pytest

from lessons.data import Refusal, load_table


def outcomes(path, argument, **others):
    """The table that each choice gives, for a file that must be refused until it is settled."""
    with pytest.raises(Refusal, match=f"{argument}=") as raised:
        load_table(path, **others)
    assert raised.value.argument == argument
    values = [choice.value for choice in raised.value.choices]
    keys = [tuple(value) if isinstance(value, list) else value for value in values]
    tables = [load_table(path, **others, **{argument: value}) for value in values]
    return dict(zip(keys, tables, strict=True))
