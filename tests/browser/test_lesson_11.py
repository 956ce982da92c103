"""Lesson 11's labs, used as its text asks."""

from playwright.sync_api import expect

from tests.browser.notebook import says

RIDGE = """def ridge(X, y, lam):
    P = np.eye(X.shape[1])
    P[0, 0] = {corner}
    return np.linalg.solve(X.T @ X + lam * P, X.T @ y)"""


def test_moving_the_case_slider_gives_an_untreated_case_with_no_diagnosis(notebook):
    lab = notebook.lab("labs.clinic()")
    diagnosis, cure = lab.locator("select").all()
    diagnosis.select_option(label="it underfits")
    cure.select_option(label="add 3 to the degree")
    says(lab, "Cured. Your diagnosis is right.")
    lab.get_by_role("slider").press("ArrowRight")
    says(lab, "What is wrong with this run?")
    expect(cure).to_have_value("none yet")
    assert [notebook.value(name) for name in ("case", "diagnosis")] == [2, "none yet"]


def test_the_open_ridge_lab_shows_a_penalised_intercept_once_the_cell_is_run_again(notebook):
    notebook.execute(RIDGE.format(corner=0))
    lab = notebook.lab("labs.ridge(ridge=ridge, lam=10)")
    says(lab, "passes its check")
    notebook.run(RIDGE.format(corner=1), cell=1)
    says(lab, "is not right yet")
