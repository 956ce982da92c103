"""Model-written answers. Their points were set from the questions, and not by running the tests."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import svdvals
from scipy.optimize import brentq
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.preprocessing import RobustScaler

from lessons import homework


class Answer(NamedTuple):
    source: str | None  # None leaves the cell as it was released.
    points: int
    cause: str = ""  # words of the explanation
    untrue: str | None = None  # words that the explanation must not have


def written(head, *bodies):
    """A function's answers: untouched, and then each (body, points, cause)."""
    answers = [Answer(None, 0)]
    for body, *expected in bodies:
        lines = [f"def {head}:", *(f"    {line}" for line in body.strip("\n").splitlines())]
        answers.append(Answer("\n".join(lines), *expected))
    return answers


CAREFUL = """
present = maths.cost(X, y, theta)
for _ in range(tries):
    new = theta - alpha * X.T @ (X @ theta - y) / len(y)
    if maths.cost(X, y, new) >= present:
        alpha /= 2
        continue
    theta = new
    {update}
return theta, alpha
"""
NOT_UNDONE = """
present = maths.cost(X, y, theta)
for _ in range(tries):
    theta = maths.step(X, y, theta, alpha)
    cost = maths.cost(X, y, theta)
    if cost >= present:
        alpha /= 2
    {update}
return theta, alpha
"""
MENDED = CAREFUL.format(update="present = maths.cost(X, y, theta)")
REMEMBERS_A_REFUSAL = "present = maths.cost(X, y, new); continue"
ADAGRAD = "s = sums + grad**2\nreturn theta - alpha * grad / {divisor}, s"
ROBUST = """
spread = np.percentile(X_train, 75, axis=0) - np.percentile(X_train, 25, axis=0)
{guard}
return (X - np.{centre}(X_train, axis=0)) / spread
"""
PATIENT = """
lowest = costs[0]
waited = 0
for run, cost in enumerate(costs[1:], start=2):
    waited = {good} if cost < lowest - epsilon else waited + 1
    if waited == patience:
        return run
    lowest = {lowest}
return len(costs)
"""
GROUPS = """
squares = []
for group in {groups}:
    theta = maths.ridge(X[groups != group], y[groups != group], lam)
    squares.append((X[groups == group] @ theta - y[groups == group]) ** 2)
return {result}
"""
POOLED = "np.sqrt(sum(map(sum, squares)) / len(y))"
CHOICE = """
thetas = [maths.ridge(X[part == 0], y[part == 0], lam) for lam in lams]
best = lams[np.argmin([maths.rmse(X[{judge}], y[{judge}], theta) for theta in thetas])]
return best, maths.rmse(X[part == 2], y[part == 2], maths.ridge(X[{fit}], y[{fit}], best))
"""
HONEST = CHOICE.format(judge="part == 1", fit="part != 2")
SKILL = "return 1 - sum(abs(y_test - predictions)) / sum(abs(y_test - np.{guess}))"

# For each assignment and task. The last answer of each is right.
FUNCTIONS = {
    "homework_1": {
        "weighted_cost": written(
            "weighted_cost(X, y, w, theta)",
            ("return maths.cost(X, y, theta)", 0, "weights are not used"),
            ("return np.mean(w * (X @ theta - y) ** 2) / 2", 0, "sum of the weights"),
            ("return w @ (X @ theta - y) ** 2 / 2", 0, "not divided by the sum"),
            ("return w @ (theta[0] + theta[1] * X[:, 1] - y) ** 2 / 2 / sum(w)", 2),
            ("return w @ (X @ theta - y) ** 2 / 2 / sum(w)", 3),
        ),
        "weighted_gradient": written(
            "weighted_gradient(X, y, w, theta)",
            ("return maths.gradient(X, y, theta)", 0, "weights are not used"),
            ("return (w * (y - X @ theta)) @ X / sum(w)", 0, "points uphill"),
            ("return (w * (X @ theta - y)) @ X", 0, "not divided by the sum"),
            ("e = w * (X @ theta - y) / sum(w)\nreturn [sum(e), e @ X[:, 1]]", 3),
            ("return (w * (X @ theta - y)) @ X / sum(w)", 4),
        ),
        "careful_descent": written(
            "careful_descent(X, y, theta, alpha, tries)",
            ("return maths.gradient_descent(X, y, theta, alpha, tries)[0], alpha", 0),
            (CAREFUL.format(update=""), 2, "compared with the first cost"),
            (NOT_UNDONE.format(update="present = cost"), 2, "still taken"),
            (NOT_UNDONE.format(update="present = min(present, cost)"), 2, "still taken"),
            (MENDED.replace(">=", ">"), 2, "does not lower it"),
            (MENDED.replace("continue", REMEMBERS_A_REFUSAL), 2, "θ and its cost as they were"),
            ("first = alpha" + MENDED.replace("/= 2", "= first / 2"), 2, "halve the present α"),
            (MENDED.replace("continue", "break"), 2, "", "ignores"),
            (MENDED, 4),
        ),
    },
    "homework_2": {
        "robust_scale": written(
            "robust_scale(X_train, X)",
            ("return maths.standardize(X_train, X)", 0, "z-scores"),
            (ROBUST.format(guard="", centre="mean"), 0, "subtracts the mean"),
            (ROBUST.format(guard="", centre="median"), 3),
            (ROBUST.format(guard="spread[spread < 1] = 1", centre="median"), 3, "merely small"),
            (ROBUST.format(guard="spread[spread == 0] = 1", centre="median"), 4),
        ),
        "adagrad_step": written(
            "adagrad_step(theta, sums, grad, alpha)",
            ("return maths.momentum_step(theta, sums, grad, alpha, 0.9)", 0),
            ("sums += grad**2\nreturn theta - alpha * grad / (sums**0.5 + 1e-8), sums", 0, "place"),
            (ADAGRAD.format(divisor="s**0.5"), 2, "not finite"),
            (ADAGRAD.format(divisor="(s + 1e-8)**0.5"), 2, "after the root"),
            (ADAGRAD.format(divisor="(s**0.5 + 10e-8)"), 2, "exactly 10⁻⁸"),
            (ADAGRAD.format(divisor="(s**0.5 + 1e-8)"), 3),
        ),
        "epochs_run": written(
            "epochs_run(costs, epsilon, patience)",
            (PATIENT.format(good="0", lowest="lowest"), 0, "", "whatever its arguments"),
            (PATIENT.format(good="0", lowest="cost"), 2, "lowest so far"),
            (PATIENT.format(good="max(0, waited - 1)", lowest="min(lowest, cost)"), 2),
            (PATIENT.format(good="waited", lowest="min(lowest, cost)"), 2, "back to 0"),
            (PATIENT.format(good="0", lowest="lowest if waited else cost"), 2, "only after a good"),
            (PATIENT.format(good="0", lowest="min(lowest, cost)").replace("<", "<="), 2, "exactly"),
            (PATIENT.format(good="0", lowest="min(lowest, cost)"), 4),
        ),
    },
    "homework_3": {
        "skill": written(
            "skill(y_train, y_test, predictions)",
            (SKILL.format(guess="median(y_test)"), 0, "comes from the test rows"),
            (SKILL.format(guess="mean(y_train)"), 2, "Use the median"),
            (SKILL.format(guess="median(y_train)"), 3),
        ),
        "group_error": written(
            "group_error(X, y, groups, lam)",
            ("return maths.cross_validate(X, y, lam, len(set(groups)))", 0, "row's position"),
            (GROUPS.format(groups="range(len(set(groups)))", result=POOLED), 3, "", "ignores"),
            (GROUPS.format(groups="set(groups)", result=POOLED), 4),
        ),
        "choose_and_test": written(
            "choose_and_test(X, y, part, lams)",
            (CHOICE.format(judge="part > 0", fit="part != 2"), 2, "help to choose"),
            (CHOICE.format(judge="part == 1", fit="part >= 0"), 2, "includes the test rows"),
            (HONEST.replace("best))", "lams[-1]))"), 2, "the one that is returned"),
            (HONEST, 4),
        ),
    },
}


def streets_numbers(student, code):
    X, y, sales = homework.streets(student, code)
    steepest = svdvals(np.repeat(X, sales.astype(int), axis=0))[0] ** 2 / sales.sum()
    line = LinearRegression().fit(X[:, 1:], y, sample_weight=sales)
    return {"largest_alpha": 2 / steepest, "weighted_slope": line.coef_[0]}


def flats_numbers(student, code):
    features, y = homework.flats(student, code)
    scaled = RobustScaler().fit_transform(features)
    line = LinearRegression().fit(scaled, y)
    goal = 2 * np.sum((line.predict(scaled) - y) ** 2)
    X = np.insert(scaled, 0, 1, axis=1)
    errors = -y
    lengths = np.zeros(4)
    steps = 0
    while errors @ errors >= goal:
        slopes = errors @ X / len(y)
        lengths = np.hypot(lengths, slopes)
        errors = errors - X @ (50 * slopes / lengths)
        steps += 1
    return {"area_parameter": line.coef_[0], "steps_taken": steps}


def towns_numbers(student, code):
    X, y, town = homework.towns(student, code)
    features = X[:, 1:]
    lams = [0.1, 1, 10, 100, 1000]
    squares = 0
    for held in (town == number for number in range(8)):
        targets = np.repeat(y[~held, None], len(lams), axis=1)  # a column for each λ
        model = Ridge(alpha=np.array(lams)).fit(features[~held], targets)
        squares += np.sum((model.predict(features[held]) - y[held, None]) ** 2, axis=0)

    left, sizes, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)

    def training_error(lam):
        fitted = left @ (sizes**2 / (sizes**2 + lam) * (left.T @ (y - y.mean())))
        return np.linalg.norm(y - y.mean() - fitted)

    return {
        "error_saved": np.ptp(np.sqrt(squares / len(y))),
        "costly_lam": brentq(lambda lam: training_error(lam) - 1.2 * training_error(0), 0, 1e6),
    }


NUMBERS = {"homework_1": streets_numbers, "homework_2": flats_numbers, "homework_3": towns_numbers}


def all_answers(assignment, student, code):
    """Each task's answers, from untouched to right."""
    answers = dict(FUNCTIONS[assignment])
    for task, right in NUMBERS[assignment](student, code).items():
        answers[task] = [
            Answer(None, 0, "not attempted"),
            Answer(f"{task} = {1.5 * right}", 0, "the answer for your data"),
            Answer(f"{task} = {0.975 * right}", 1),
            Answer(f"{task} = {1.001 * right}", 3),
        ]
    return answers


def cell_named(notebook, name):
    (cell,) = (c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)
    return cell


def fill_in(notebook, student, answers):
    """Type the ID, and each task's source, into a released notebook."""
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT_ID = ""', f"STUDENT_ID = {student!r}")
    for task, source in answers.items():
        if source is not None:
            cell_named(notebook, f"{task}_answer").source = source
    return notebook
