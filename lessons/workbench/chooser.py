"""The lists from which a learner chooses a file, its sheet and its columns."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from downhill_kit.live.closing import close_on_rerun, close_widget
from downhill_kit.live.showing import show

from .. import labs
from ..data import HOUSES_FILE, LoadedTable, Sheet, read_sheet
from ..live import Lab
from . import freshness
from .layout import WIDE, alert, call_text, compact, explain, row, words
from .picker import Picker
from .questions import Questions, Unanswered
from .settings import Settings

FEWEST_ROWS = 4  # in the list of features
MOST_ROWS = 10


class Chooser:
    """Upload or name a file, and pick its columns. `.table` is what has been chosen.

    It opens on `path`, which may also be a DataFrame or a pair (X, y), or else on the houses.
    """

    def __init__(self, path: Any = None) -> None:
        is_path = isinstance(path, str | os.PathLike)
        self._given = None if is_path else path
        when_empty = "empty for the houses" if self._given is None else "empty for the data given"
        read_again = partial(self._attempt, self._read)
        self._picker = Picker(str(path) if is_path else "", when_empty, read_again)
        self.path = self._picker.path
        self.sheet = self._picker.sheet
        self.target = widgets.Dropdown(description="target", layout=WIDE)
        self.features = widgets.SelectMultiple(description="features", layout=WIDE)
        self.settings = Settings(read_again)
        self.file_questions = Questions(read_again)
        self.column_questions = Questions(lambda: self._attempt(self._choose))
        self.preview = widgets.HTML()
        self.reminder = widgets.HTML()
        self.report = widgets.HTML()
        self._lists = row(widgets.VBox([self.target, self.settings.switch]), self.features)
        self._picture = widgets.VBox()
        self.widget = widgets.VBox(
            [
                self._picker.widget,
                self.file_questions.widget,
                self.preview,
                self._lists,
                self.settings.widget,
                self.column_questions.widget,
                self.reminder,
                self.report,
                self._picture,
            ]
        ).add_class("bench")

        self._sheet: Sheet | None = None
        self._table: LoadedTable | None = None
        self._lab: Lab | None = None
        self._problem = ""
        self._is_busy = False
        self._settings_file = self._picker.file
        self._past_choices: list[list[str]] = []  # features and then target, the latest first
        self._taken: object = None  # the signature of the table that a cell took last
        for control in (self.target, self.features):
            control.observe(lambda _: self._attempt(self._choose_and_remember), "value")
        close_on_rerun(self.close)
        read_again()

    @property
    def table(self) -> LoadedTable:
        """The chosen columns of the file as it is now."""
        self._picker.catch_up()
        if self._table is None:
            raise ValueError(f"No table is chosen yet. {self._problem}")
        taken = self._signature()
        self._taken = taken
        self.reminder.value = ""
        freshness.record(self, self._table, lambda: self._signature() == taken)
        return self._table

    @property
    def code(self) -> str:
        """Python that repeats the choices."""
        source = "lessons.data.HOUSES_FILE" if self._given is None else "data"
        if self._picker.file:
            source = repr(self._picker.file)
        arguments = {"target": self.target.value, "features": list(self.features.value)}
        arguments |= self.file_questions.arguments | self.column_questions.arguments
        return f"table = {call_text('lessons.load_table', source, arguments)}"

    def _signature(self) -> object:
        """Two tables with one signature are the same."""
        return None if self._table is None else (self.code, self._picker.version())

    def _attempt(self, action: Callable[[], None]) -> None:
        """Drop the old table, so that it cannot pass for the new one, and show any failure."""
        if self._is_busy:  # An action sets other widgets, which call here again.
            return
        self._is_busy = True
        self._drop_table()
        self.report.value = words("Reading…")
        try:
            action()
        except ValueError as error:
            self._problem = explain(error)
            self.report.value = "" if isinstance(error, Unanswered) else alert(self._problem)
        finally:
            self._is_busy = False
        self.reminder.value = ""
        if self._taken and self._table and self._taken != self._signature():
            self.reminder.value = alert(f"The cells below are out of date. {freshness.RUN_AGAIN}")

    def _drop_table(self) -> None:
        self._table = None
        self._picture.children = []
        if self._lab:
            self._lab.close()
            self._lab = None

    def _read(self) -> None:
        self._sheet = None
        self.preview.value = ""
        self._list_columns(())
        self.file_questions.clear()
        self.column_questions.clear()
        if self._picker.file != self._settings_file:  # They were set for the file before.
            self._settings_file = self._picker.file
            self.settings.reset()

        source = self._picker.file or (HOUSES_FILE if self._given is None else self._given)
        given = self._picker.arguments() | self.settings.for_file
        sheet = self.file_questions.settle(partial(read_sheet, source), given)
        self._sheet = sheet
        self.preview.value = compact(sheet.preview())
        self._list_columns(sheet.names)
        suitable = (names for names in self._past_choices if set(names) <= set(sheet.names))
        *features, target = next(suitable, sheet.numeric or sheet.names)
        self.target.value = target
        self.features.value = features
        self._choose()

    def _list_columns(self, names: tuple[str, ...]) -> None:
        self.features.value = ()
        self.target.options = names
        self.features.options = names
        self.features.rows = min(max(len(names), FEWEST_ROWS), MOST_ROWS)

    def _choose_and_remember(self) -> None:
        features = [name for name in self.features.value if name != self.target.value]
        if features:
            self._past_choices.insert(0, [*features, self.target.value])
        self._choose()

    def _choose(self) -> None:
        if self._sheet is None:
            raise ValueError(self._problem)
        textual = self._sheet.textual  # These go last, since most labs draw the first feature.
        names = [name for name in self.features.value if name != self.target.value]
        self.features.value = sorted(names, key=lambda name: name in textual)
        read = partial(self._sheet.table, self.target.value, self.features.value)
        table = self.column_questions.settle(read, self.settings.for_columns)
        self._lab = labs.scatter(table)
        self._table = table
        self._picture.children = [self._lab.widget]
        self.report.value = compact(table._repr_html_())

    def __repr__(self) -> str:
        return f"Chooser: {self._table or self._problem}"

    def _ipython_display_(self) -> None:
        if self._lab:
            self._lab.show(self.widget)
        else:
            show(self.widget, fallback="Run this cell to choose a file and its columns.")

    def close(self) -> None:
        self._drop_table()
        self._sheet = None
        freshness.forget(self)
        self.file_questions.close()
        self.column_questions.close()
        close_widget(self.widget)
