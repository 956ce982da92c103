"""Trying a learner's function, and saying what is wrong with it.

Read exercise.py first, then checker.py and diagnosis.py. They use these words:

case: one set of arguments, with the solution's result for them.
trial: one call of the learner's function on a case, and what came of it.
mistake: a wrong program in an exercise's record, with what to say to whoever has written it.
repair: a copy of the learner's function with a usual slip undone, to see if that cures it.
mutation: one of all the small changes that could be made to a line, tried in the same way.
trace: the value that each of the learner's lines gave, beside those that the solution works out.
probe, rule: a function in the record that calls the learner's with arguments of its own choice.
    A probe explains an answer that has failed. A rule can fail one that is right in every case.
"""

from ..arrays import as_numbers
from .checker import Course, Result, check, not_attempted, passes
from .comparing import has_parts, same
from .exercise import Exercise, outcome
from .failures import LearnerError, NotAttempted, TooSlow
from .guard import Guarded, guarded
from .inspecting import Function, attempted, dependencies
from .listing import Shown, hints, source
