"""Work out why a function is wrong. A cause is named on evidence, or not at all.

These are tried in order, so that a simple account comes before one that needs two slips:

1. It, or a copy with a usual slip repaired, gives the results of a known program in every case.
2. One of the exercise's probes has something to say.
3. A copy with one line changed passes.
4. As 1, for a known program times a factor, or for one width of table.

If all fail, no cause is known. We say what was seen, and what each line gave.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .describing import with_and
from .exercise import Case, Exercise, outcome
from .experiments import observations
from .guard import guarded
from .inspecting import Function, attempted, own_functions
from .matching import (
    as_any_factor,
    as_known_fault,
    as_one_width,
    as_right,
    as_two_columns,
    as_two_faults,
    as_wrong_step,
)
from .mutations import Mutation, mutations
from .repairs import Repair, has_names_in_another_order, possible_repairs
from .rewriting import copy_of, sources_of
from .time_limit import TimeLimit
from .tracing import Trace, trace_of
from .trials import Trial, broken_rules, run_trial, smallest_failure

SECONDS = 2.0  # that the learner's function may spend in repairs, in probes, and in experiments
SECONDS_FOR_MUTATIONS = 1.0
SECONDS_FOR_ONE_MUTATION = 0.1  # on the failing case. Many a mutation never ends.
MOST_CURES = 2  # that are shown, each for another line


class Diagnosis(NamedTuple):
    sentences: list[str]
    trials: list[Trial]  # with each argument where the learner expects it
    is_complete: bool = True  # whether the sentences say what is wrong with the result
    values: Sequence[str] = ()  # what each line gave, if no cause is known


class Candidate(NamedTuple):
    repair: Repair
    trials: list[Trial]


def diagnose(exercise: Exercise, function: Function, trials: list[Trial]) -> Diagnosis:
    """For a function that fails some of the ordinary cases."""
    if unwritten := [own.__name__ for own in own_functions(function) if not attempted(own)]:
        return Diagnosis([f"It uses {with_and(unwritten)}, which you have yet to write."], trials)

    candidates = _repaired_candidates(exercise, function)
    about_order = []
    if has_names_in_another_order(exercise, function):
        names = ", ".join(exercise.argument_names)
        about_order = [f"The arguments must come in this order: {names}."]
        trials = candidates[0].trials  # The smallest repair puts right the order, and no more.
    else:
        candidates.insert(0, Candidate(Repair(messages=[], function=function), trials))

    candidates = [each for each in candidates if not _spoils_a_case(trials, each.trials)]
    if account := _best_account(exercise, candidates, about_order, [as_right, as_known_fault]):
        return Diagnosis(account, trials)
    weaker = [as_two_faults, as_any_factor, as_one_width]
    if about_order:
        return Diagnosis(
            _best_account(exercise, candidates, about_order, weaker) or about_order, trials
        )
    if said := _probe(exercise, function):
        return Diagnosis(said, trials)

    failing = smallest_failure(trials).case
    trace = trace_of(exercise, function, failing)
    if change := _one_change(exercise, function, failing, trace):
        return Diagnosis(change, trials, is_complete=False)
    if account := _best_account(exercise, candidates, about_order, weaker):
        return Diagnosis(account, trials)

    facts = as_wrong_step(exercise, trials)
    facts += observations(exercise, guarded(function, SECONDS), trials)
    finding, values = trace.report() if trace else ([], [])
    return Diagnosis([*facts, *finding], trials, is_complete=False, values=values)


def diagnose_edge_case(exercise: Exercise, function: Function, failure: Trial) -> Diagnosis:
    """No mutation is tried, since one case is so often put right by luck."""
    if said := _probe(exercise, function):
        return Diagnosis(said, [failure])
    trace = trace_of(exercise, function, failure.case)
    finding, values = trace.report() if trace else ([], [])
    return Diagnosis(finding, [failure], is_complete=False, values=values)


def _probe(exercise: Exercise, function: Function) -> list[str]:
    run = guarded(function, SECONDS)
    for probe in exercise.probes:
        if isinstance(said := outcome(probe, run), str):  # A probe gives up if the function raises.
            return [said]
    return []


def _best_account(
    exercise: Exercise, candidates: list[Candidate], about_order: list[str], kinds: list[Function]
) -> list[str] | None:
    """The first kind of account wins, and of those, the one with the smallest repair."""
    for recognise in kinds:
        for repair, trials in candidates:
            faults = recognise(exercise, trials)
            if faults is None:
                continue
            sentences = [*about_order, *repair.messages]
            if sentences and faults:  # The faults are those of the repaired copy.
                sentences.append("Once that is put right, more remains:")
            return sentences + faults
    return None


def _repaired_candidates(exercise: Exercise, function: Function) -> list[Candidate]:
    time_limit = TimeLimit(SECONDS)
    candidates = []
    for repair in possible_repairs(exercise, function):
        cases = exercise.ordinary_cases
        trials = [run_trial(exercise, repair.function, case, time_limit) for case in cases]
        candidates.append(Candidate(repair, trials))
        if all(trial.right for trial in trials) or time_limit.is_spent():
            break
    return candidates


def _spoils_a_case(before: list[Trial], after: list[Trial]) -> bool:
    """If so, the repair added a fault of its own, which may happen to be a known one."""
    return any(old.right and not new.right for old, new in zip(before, after, strict=False))


def _one_change(
    exercise: Exercise, function: Function, failing: Case, trace: Trace | None
) -> list[str]:
    cures, partial_cure = _search(exercise, function, failing)
    if not cures:
        return partial_cure

    def is_innocent(cure: Mutation) -> bool:
        """A second slip can cancel the first, so a change to a good line may be a cure too."""
        is_traced = trace is not None and cure.edit.function is function
        return bool(trace and is_traced and trace.agrees(cure.line_number, 0))

    suspects = [cure for cure in cures if not is_innocent(cure)] or cures
    first, *others = [cure.edit.message for cure in suspects[:MOST_CURES]]
    return [
        f"One change gives the right results. {first}",
        *(f"So does another. {other}" for other in others),
    ]


def _search(
    exercise: Exercise, function: Function, failing: Case
) -> tuple[list[Mutation], list[str]]:
    """A mutation for each line that has a cure, and what to say of one that cures two columns."""
    cures: list[Mutation] = []
    partial_cure: list[str] = []
    time_limit = TimeLimit(SECONDS_FOR_MUTATIONS)
    time_limit.start()
    for source in sources_of(function):
        cured_lines = set()
        for mutation in mutations(source):
            if time_limit.is_spent():
                return cures, partial_cure
            if mutation.line_number in cured_lines:
                continue
            mutant = copy_of(function, mutation.edit, np=np)
            if not run_trial(exercise, mutant, failing, TimeLimit(SECONDS_FOR_ONE_MUTATION)).right:
                continue
            shared = TimeLimit(SECONDS)
            trials = [run_trial(exercise, mutant, each, shared) for each in exercise.ordinary_cases]
            if all(trial.right and not trial.changed for trial in trials):
                edges = exercise.required_cases.values()
                is_right = all(run_trial(exercise, mutant, each, shared).right for each in edges)
                if is_right and not broken_rules(exercise, mutant):
                    cures.append(mutation)
                    cured_lines.add(mutation.line_number)
            elif not partial_cure and (width := as_two_columns(exercise, trials)):
                partial_cure = [mutation.edit.message, "Once that is put right, more remains:"]
                partial_cure += width
    return cures, partial_cure
