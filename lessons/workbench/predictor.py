"""Predictions for a second file, or for the rows whose target is empty."""

from functools import partial
from itertools import islice
from typing import Any

import ipywidgets as widgets

from downhill_kit.live.closing import close_on_rerun, close_widget
from downhill_kit.live.showing import show
from downhill_kit.tables.report import html_report, html_table, some_rows

from ..data import LoadedTable, NewRows
from .freshness import check_for
from .layout import alert, call_text, compact, explain, set_visible, words
from .picker import Picker
from .questions import Questions, Unanswered
from .saver import Saver

PREVIEW_ROWS = 5


class Predictor:
    """Upload or name a file of new rows, and see and save what `model` predicts for them.

    `model` has a `predict` method, and was fitted to the features of `table`.
    """

    def __init__(self, table: LoadedTable, model: Any, path: Any = "") -> None:
        if not isinstance(table, LoadedTable):
            raise ValueError("The table must be one from lessons.load_table, or chooser.table.")
        self._table = table
        self._model = model
        self._table_is_fresh = check_for(table)
        self._picker = Picker(str(path), "empty for the rows with no target", self._predict)
        self.path = self._picker.path
        self.questions = Questions(self._predict)
        self.report = widgets.HTML()
        self.saver = Saver("predictions-new.csv", self._catch_up)
        parts = [self._picker.widget, self.questions.widget, self.report, self.saver.widget]
        self.widget = widgets.VBox(parts).add_class("bench")
        self._has_predictions = False
        close_on_rerun(self.close)
        self._predict()

    def _catch_up(self) -> bool:
        """Read the new rows again if their file has changed, and say whether all is then fresh."""
        self._picker.catch_up()
        return self._has_predictions and self._table_is_fresh()

    def _predict(self) -> None:
        self._has_predictions = False
        self.report.value = words("Reading…")
        self.questions.clear()
        try:
            read = partial(self._table.to_predict, self._picker.file or None)
            self._show(self.questions.settle(read, self._picker.arguments()))
        except ValueError as error:
            self.report.value = "" if isinstance(error, Unanswered) else alert(explain(error))
        set_visible(self.saver.widget, self._has_predictions)

    def _show(self, new: NewRows) -> None:
        table = self._table
        if not len(new.rows):
            said = f"No row of {table.file} waits for a prediction. Give a second file above."
            self.report.value = words(" ".join([said, *new.notes]))
            return
        predictions = table.as_target(self._model.predict(new.X))
        names = [*new.names, f"predicted {table.target}"]
        self.saver.offer(names, new.beside(predictions))
        self._has_predictions = True

        shown = [new.rows, *map(new.cells, range(len(new.names))), predictions]
        first_rows = islice(zip(*shown, strict=True), PREVIEW_ROWS)
        preview = html_table(["row", *names], (map(_brief, row) for row in first_rows))
        notes = [*new.notes, *self._warnings(new), f"In Python: {self.code}"]
        self.report.value = compact(html_report(new.title, notes) + preview)

    def _warnings(self, new: NewRows) -> list[str]:
        fitted = self._table.X
        is_outside = ((fitted.min(axis=0) > new.X) | (fitted.max(axis=0) < new.X)).any(axis=1)
        if not is_outside.any():
            return []
        rows = some_rows(new.rows[is_outside])
        return [f"A feature is outside the range that was fitted in {rows}: trust those less."]

    @property
    def code(self) -> str:
        """Python that gives the same rows."""
        source = repr(self._picker.file) if self._picker.file else ""
        return f"new = {call_text('table.to_predict', source, self.questions.arguments)}"

    def _ipython_display_(self) -> None:
        show(self.widget, fallback="Run this cell to predict for a second file.")

    def close(self) -> None:
        self.questions.close()
        close_widget(self.widget)


def _brief(value: object) -> str:
    return f"{value:,.7g}" if isinstance(value, float) else str(value)
