"""One record holds all that the checker knows of an exercise."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .comparing import is_yes_or_no, same, was_changed
from .figures import held_figures
from .guard import Guarded, guarded
from .inspecting import Function, can_take, parameter_names

SEED = 0
DRAWS = 12
MORE_FOR_YES_OR_NO = 5  # times as many: a wrong function is right by luck half of the time
SECONDS = 3.0  # for each case, and for each rule

Arguments = tuple[Any, ...]
Programs = Function | Sequence[Function]
Experiment = Callable[[Guarded], str | None]  # the learner's function -> what is wrong with it


class Case(NamedTuple):
    arguments: dict[str, Any]  # by the solution's names for them, in order
    expected: Any
    may_change: set[str]  # the arguments that the solution itself alters


class Mistake(NamedTuple):
    message: str
    program: Function


@dataclass(eq=False, repr=False)
class Exercise:
    """An exercise, for `check` and `hints`.

    name: what the learner's function is called.
    solution: a right answer. Its argument names are used in messages.
    cases: `cases(rng)` returns one tuple of arguments, drawn with a numpy random generator.
    hints: sentences, from a nudge to nearly the code. Code goes in backticks.
    mistakes: {what to say: a function that makes the mistake, or a list of them}.
    examples: tuples of arguments that are small enough to work by hand. They are tried first.
    edge_cases: {what to say: arguments}, for special cases that an answer must get right.
        Say what the case is, and not what you suppose a failing answer has done.
    cautions: {what to say: arguments}, for special cases that an answer may get wrong.
    other_forms: {another book's argument names, such as "w, b": what to say to an answer that
        fails with them}.
    discouraged: {a name, such as "inv": what to say to a right answer that uses it}.
    agree: `agree(got, expected, *arguments)` says whether a result is good enough.
    step_size: the name of the argument that sets the length of a step, if the function takes
        steps. A wrong factor is then looked for in the step, and not in the result.
    factors: {a factor: what to say when the result or step is that many times too large}.
        The keys may be 2, 0.5 and -1.
    probes: functions that experiment on a wrong answer, and return what to say or None.
    rules: the same, for an answer that is right in every case. If one has something to say, the
        answer fails. They test what no single result shows, such as the use of a seed.
    draws: how many cases to draw. Lower it if the solution is slow.
    """

    name: str
    solution: Function
    cases: Callable[[np.random.Generator], Arguments]
    hints: Sequence[str] = ()
    mistakes: Mapping[str, Programs] | Sequence[tuple[str, Programs]] = ()
    _: KW_ONLY
    examples: Sequence[Arguments] = ()
    edge_cases: Mapping[str, Arguments] = field(default_factory=dict)
    cautions: Mapping[str, Arguments] = field(default_factory=dict)
    discouraged: Mapping[str, str] = field(default_factory=dict)
    other_forms: Mapping[str, str] = field(default_factory=dict)
    agree: Callable[..., bool] | None = None
    step_size: str | None = None
    factors: Mapping[float, str] = field(default_factory=dict)
    probes: Sequence[Experiment] = ()
    rules: Sequence[Experiment] = ()
    draws: int = DRAWS

    def __post_init__(self) -> None:
        """Work out every case now, so that a fault in the record is met by its author."""
        self._check_kinds()
        self.ordinary_cases = self._ordinary_cases()
        self.argument_names = list(self.ordinary_cases[0].arguments)
        self.required_cases = {say: self._solve(given) for say, given in self.edge_cases.items()}
        self.optional_cases = {say: self._solve(given) for say, given in self.cautions.items()}
        self.known_mistakes = self._known_mistakes()
        self._require(
            all(list(case.arguments) == self.argument_names for case in self.ordinary_cases),
            "every case must have the same number of arguments.",
        )
        self._require(
            self.step_size in (None, *self.argument_names),
            f"step_size must be the name of an argument: {', '.join(self.argument_names)}.",
        )
        for rule in self.rules:
            said = outcome(rule, guarded(self.solution, SECONDS))
            self._require(said is None, f"the solution fails one of the rules: {said!r}.")

    def __repr__(self) -> str:
        return f"Exercise: {self.name}({', '.join(self.argument_names)})"

    def accepts(self, got: Any, expected: Any, arguments: Mapping[str, Any]) -> bool:
        if self.agree is None:
            return same(got, expected)
        answer = outcome(self.agree, got, expected, *arguments.values())
        # `agree` is written for sensible results, and may well raise on any other.
        return not isinstance(answer, Exception) and bool(np.all(answer))

    def _require(self, holds: bool, advice: str) -> None:
        if not holds:
            raise self._fault(advice)

    def _fault(self, advice: str) -> ValueError:
        return ValueError(f"In the exercise {self.name!r}, {advice}")

    def _check_kinds(self) -> None:
        self._require(isinstance(self.name, str), "the name must come first, in quotes.")
        self._require(callable(self.solution), "solution must be a function, with no brackets.")
        self._require(
            callable(self.cases) and can_take(self.cases, 1),
            "cases must be a function, cases(rng), that returns one tuple of arguments.",
        )
        self._require(
            _is_list(self.hints) and all(isinstance(hint, str) for hint in self.hints),
            'hints must be a list of sentences, such as ["Start with the errors."].',
        )
        self._require(_is_list(self.examples), "examples must be a list of tuples of arguments.")
        for keyword in ("probes", "rules"):
            functions = getattr(self, keyword)
            are_functions = _is_list(functions) and all(map(callable, functions))
            self._require(are_functions, f"{keyword} must be a list of functions.")
        self._require(
            isinstance(self.draws, int) and self.draws > 0,
            "draws must be a whole number, 1 or more.",
        )
        for keyword in ("edge_cases", "cautions", "discouraged", "other_forms", "factors"):
            is_dictionary = isinstance(getattr(self, keyword), Mapping)
            self._require(is_dictionary, f"{keyword} must be a dictionary.")
        self._require(
            set(self.factors) <= {2, 0.5, -1}, "the keys of factors may be only 2, 0.5 and -1."
        )

    def _ordinary_cases(self) -> list[Case]:
        rng = np.random.default_rng(SEED)
        drawn = [self._draw(rng)]
        count = self.draws
        if is_yes_or_no(drawn[0].expected):
            count *= MORE_FOR_YES_OR_NO
        while len(drawn) < count:
            drawn.append(self._draw(rng))
        return [*map(self._solve, self.examples), *drawn]

    def _draw(self, rng: np.random.Generator) -> Case:
        try:
            given = self.cases(rng)
        except Exception as error:
            raise self._fault(f"cases raised {error!r}.") from error
        return self._solve(given)

    def _solve(self, given: Arguments) -> Case:
        self._require(
            isinstance(given, tuple),
            f"a case must be a tuple of arguments, not of type {type(given).__name__}. "
            "For a single argument, write (x,).",
        )
        names = parameter_names(self.solution)
        self._require(
            len(given) <= len(names) and can_take(self.solution, len(given)),
            f"a case has {len(given)} arguments, but the solution takes ({', '.join(names)}).",
        )
        arguments = dict(zip(names, deepcopy(given), strict=False))  # Defaults fill the rest.
        after = deepcopy(arguments)
        try:
            with held_figures():
                expected = self.solution(*after.values())
        except Exception as error:
            raise self._fault(f"the solution raised {error!r} on one of the cases.") from error
        self._require(expected is not None, "the solution returned nothing. It needs a return.")
        self._require(
            self.accepts(outcome(self.solution, *given), expected, arguments),
            "the solution does not pass its own check. Does it give nan, use chance with no "
            "seed among its arguments, or fail agree(got, expected, *arguments)?",
        )
        changed = {name for name in arguments if was_changed(arguments[name], after[name])}
        return Case(arguments, expected, may_change=changed)

    def _known_mistakes(self) -> list[Mistake]:
        advice = 'mistakes must look like {"what to say": a function that makes the mistake}.'
        pairs = list(self.mistakes.items()) if isinstance(self.mistakes, Mapping) else self.mistakes
        self._require(_is_list(pairs), advice)
        found = []
        for pair in pairs:
            self._require(_is_list(pair) and len(pair) == 2, advice)
            message, programs = pair
            for program in programs if isinstance(programs, Sequence) else [programs]:
                self._require(isinstance(message, str) and callable(program), advice)
                found.append(Mistake(message, program))
                self._check_mistake(found[-1])
        return found

    def _check_mistake(self, mistake: Mistake) -> None:
        for case in self.ordinary_cases:
            result = outcome(mistake.program, *case.arguments.values())
            if isinstance(result, Exception):
                raise self._fault(f"the mistake {mistake.message!r} raised {result!r}.") from result
            if not self.accepts(result, case.expected, case.arguments):
                return
        raise self._fault(
            f"the mistake {mistake.message!r} is right in every "
            "case, so it would pass. Add a case that shows it."
        )


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def outcome(program: Function, *arguments: Any) -> Any:
    """What a function of the record's returns for copies of the arguments, or what it raises."""
    try:
        with held_figures(), np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return program(*deepcopy(arguments))
    except Exception as error:
        return error
