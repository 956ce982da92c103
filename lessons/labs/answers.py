"""A learner's answer to an exercise, inside a lab. The exercise's check says if it is right."""

from downhill_kit.checking import Function, LearnerError, NotAttempted, Result, dependencies
from downhill_kit.plans.learners_code import SECONDS_A_FRAME, LearnersFunction

from ..exercises import Exercise, check, find


class LearnersAnswer(LearnersFunction):
    """It is checked again whenever it changes, or anything that it uses from the notebook does."""

    def __init__(self, exercise: str | Exercise, function: Function) -> None:
        super().__init__(function)
        self.exercise = find(exercise)
        self._checked: list[object] = []  # Holding them keeps their ids from being used again.

    @property
    def has_another_name(self) -> bool:
        """Such a function may never have been meant as an answer, so it is not called one."""
        return self._name not in (None, self.exercise.name)

    @property
    def subject(self) -> str:
        """What a caption calls the function, at the start of a sentence."""
        if self.has_another_name:
            return f"The function {self._name}"
        return f"Your {self.exercise.name}"

    def result(self) -> Result:
        now = dependencies(self.latest())
        if list(map(id, now)) != list(map(id, self._checked)):
            self._result = check(self.exercise, self.latest())
            self._checked = now
        return self._result

    def feedback(self, right_is: str | None = "drawn in grey") -> str:
        """What the check says, for a caption."""
        result = self.result()
        if self.has_another_name:
            passes = f"passes the check for {result.name}"
            fails = f"does not pass the check for {result.name}"
        else:
            passes = "passes its check"
            fails = "is not right yet"
        if result.passed:
            return f"{self.subject} {passes}."
        where = f"The right answer is {right_is}. " if right_is else ""
        return f"{where}{self.subject} {fails}. {result.summary}"

    def for_one_frame(self, shape: tuple[int, ...], seconds: float = SECONDS_A_FRAME) -> Function:
        return self.with_feedback(super().for_one_frame(shape, seconds))

    def with_feedback(self, call: Function) -> Function:
        """`call`, but a LearnerError that it raises is put in the words of the check."""

        def explained(*arguments: object) -> object:
            try:
                return call(*arguments)
            except NotAttempted:
                raise
            except LearnerError as error:
                said = self.feedback(right_is=None)
                if self.result().passed:
                    said += f" But it fails on the data of this lab. {error}"
                raise type(error)(said) from error

        return explained


def learners_answer(exercise: str | Exercise, function: Function | None) -> LearnersAnswer | None:
    """For a lab's argument, which is None when the learner gives no function."""
    return None if function is None else LearnersAnswer(exercise, function)
