"""The Lab: it joins controls to a picture, and answers the browser's requests for frames."""

import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from .assets import script, style
from .closing import close_on_rerun, close_widget, made_by_this_cell
from .controls import Drag, Points
from .inputs import RANGE_TRAITS, Control
from .picture import Picture
from .showing import LAB_MIME, Still, exporter, show_with_still


class Frame(NamedTuple):
    svg: str
    caption: str
    failed: bool = False


def _line_at_fault(error: Exception) -> traceback.FrameSummary | None:
    """The innermost call in the file, or the cell, that holds the draw function."""
    calls = traceback.extract_tb(error.__traceback__)
    for frame, _ in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("downhill_kit", "contextlib", "matplotlib"):
            return [call for call in calls if call.filename == frame.f_code.co_filename][-1]
    return None


def _failure(error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}"
    caption = f"This picture could not be drawn ({cause}). Try other settings."
    if call := _line_at_fault(error):
        caption += f"\nLine {call.lineno}: {call.line}"
    return caption


class _Channel(ipywidgets.Widget):  # type: ignore[misc]
    """Carries the spec, the requests and the frames.

    The view cannot do that itself: an anywidget whose script takes over 2 s to load, as on a slow
    phone, ignores every later message from the kernel.
    """

    spec = traitlets.Dict().tag(sync=True)


class _View(anywidget.AnyWidget):
    _esm = script("notebook.js")
    _css = style("view.css", "host.css")
    channel_id = traitlets.Unicode().tag(sync=True)


class Lab:
    """A live figure. `draw` takes the controls' values by name, draws, and returns a caption.

    The same values must always give the same picture, since pictures are drawn ahead and kept.
    They are dropped whenever a cell runs, unless `sealed` says that no cell can affect `draw`.

    A preset sets the controls that it names (None means at random) and resets the others, but
    leaves alone a checkbox or a list that no preset names. `resets={"a": ["b"]}` puts b back to
    its first value whenever a moves. `awaits_function` tells a web page that the lab has nothing
    to show until a learner has written a function.
    """

    def __init__(
        self,
        name: str,
        figure: Figure,
        draw: Callable[..., str],
        controls: dict[str, Any],
        description: str,
        *,
        presets: dict[str, dict[str, Any]] | None = None,
        play: str | None = None,
        drags: Sequence[Drag] = (),
        first: dict[str, Any] | None = None,
        resets: dict[str, Sequence[str]] | None = None,
        sealed: bool = False,
        awaits_function: bool = False,
    ) -> None:
        self.name = name
        self.description = description
        self.controls = controls
        self.presets = presets or {}
        self.resets = resets or {}
        self.awaits_function = awaits_function
        self.inputs = {key: Control(key, widget) for key, widget in controls.items()}
        self._check_names([*(first or {}), *(key for drag in drags for key in drag.controls)])
        if play:
            self._check_names([play])
        for key, others in self.resets.items():
            self._check_names([key, *others])
        for values in self.presets.values():
            self._check_names(values)
            for key, value in values.items():
                self.inputs[key].check_preset(value)
        for key, value in (first or {}).items():
            self.inputs[key].start_at(value)

        self._draw = draw
        self._picture = Picture(figure)
        self._picture.note_what_moves(self._drawer({}))
        backdrop = self._picture.backdrop()
        self.spec: dict[str, Any] = {
            "name": name,
            "description": description,
            "size": self._picture.size,
            "panels": [panel.box() for panel in self._picture.panels],
            "backdrop": backdrop,
            "frame": self._safe_frame({})._asdict(),
            "sealed": sealed,
            "play": play,
            "drags": [drag.spec(self._picture.panels) for drag in drags],
            **self._controls_spec(),
        }
        self._make_widget()
        self._shell = None if sealed else get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._forget)
        close_on_rerun(self.close)

    def _check_names(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.controls:
                known = ", ".join(self.controls)
                raise ValueError(f"This lab has no control {name!r}. It has {known}.")

    def _controls_spec(self) -> dict[str, Any]:
        named = {name for values in self.presets.values() for name in values}
        controls = []
        for name, control in self.inputs.items():
            kept = control.kind in ("checkbox", "list") and name not in named
            controls.append(control.spec() | {"kept": kept, "resets": self.resets.get(name, [])})
        presets = [
            [label, {name: self.inputs[name].encode(value) for name, value in values.items()}]
            for label, values in self.presets.items()
        ]
        return {"controls": controls, "presets": presets}

    def _make_widget(self) -> None:
        widgets = list(self.controls.values())
        self._own_controls = [widget for widget in widgets if made_by_this_cell(widget)]
        for widget in widgets:
            widget.observe(self._follow_stops, RANGE_TRAITS)
        visible = [widget for widget in widgets if not isinstance(widget, Points)]
        for widget in visible:
            widget.add_class(f"lab-control-{widget.model_id}")
        self._channel = _Channel(spec=self.spec)
        self._channel.on_msg(self._answer)
        self._row = ipywidgets.Box(visible).add_class("lab-controls")
        view = _View(channel_id=self._channel.model_id)
        self.widget = ipywidgets.VBox([self._row, view]).add_class("lab")

    def _drawer(self, values: dict[str, Any]) -> Callable[[], str]:
        """A function that draws for these values, and returns the caption."""
        present = {name: widget.value for name, widget in self.controls.items()}
        return lambda: str(self._draw(**present | values) or "")

    def frame(self, **values: Any) -> Frame:
        """What moves, and the caption. Controls that are not named keep their present values."""
        self._check_names(values)
        with self._picture.scene(self._drawer(values)) as caption:
            return Frame(self._picture.frame(), caption)

    def decode(self, states: Sequence[Any]) -> dict[str, Any]:
        """The controls' values by name, from their states in the browser."""
        pairs = zip(self.inputs.values(), states, strict=True)
        return {control.name: control.decode(state) for control, state in pairs}

    def _safe_frame(self, values: dict[str, Any]) -> Frame:
        try:
            return self.frame(**values)
        except Exception as error:  # Raised in a callback, it would be seen by nobody.
            return Frame("", _failure(error), failed=True)

    def _answer(self, _channel: Any, request: dict[str, Any], _buffers: Any) -> None:
        if "typed" in request:
            self.controls[request["name"]].move_to(request["typed"])
        elif "present" in request:
            for control, state in zip(self.inputs.values(), request["present"], strict=True):
                control.take_state(state)
        else:
            self._send_frames(request)

    def _send_frames(self, request: dict[str, Any]) -> None:
        began = time.perf_counter()
        frames = []
        for states in request["states"]:
            try:
                frames.append(self._safe_frame(self.decode(states))._asdict())
            except IndexError:  # The stops have just changed, and the view will ask again.
                return
        milliseconds = 1000 * (time.perf_counter() - began)
        self._channel.send({"id": request["id"], "frames": frames, "ms": milliseconds})

    def _follow_stops(self, _change: Any) -> None:
        """A control has new options or a new range, so the view must start again."""
        for control in self.inputs.values():
            control.read_stops()
        first = {name: control.first for name, control in self.inputs.items()}
        frame = self._safe_frame(first)._asdict()
        self.spec = self.spec | self._controls_spec() | {"frame": frame}
        self._channel.spec = self.spec

    def _forget(self, _result: Any) -> None:
        self._channel.send({"forget": True})

    def __repr__(self) -> str:
        return f"Lab {self.name}: {self.description}"

    def _ipython_display_(self) -> None:
        self.show(self.widget)

    def show(self, widget: Any) -> None:
        """Display a widget that holds this lab, and a still picture for where it cannot run."""
        if self.widget.comm is None:
            raise ValueError("This lab was closed when its cell ran again. Show the new one.")
        convert = exporter(self)
        if convert is None:
            show_with_still(widget, still=self._still)
            return
        if widget is not self.widget:
            display(widget)
        display({LAB_MIME: convert(self), "text/plain": f"Lab {self.name}"}, raw=True)

    def _still(self) -> Still:
        try:
            with self._picture.scene(self._drawer({})) as caption:
                return Still(self._picture.png(), self.description, caption)
        except Exception as error:
            return Still(self._picture.png(), self.description, _failure(error))

    def close(self) -> None:
        """Free the figure and the widgets, but for controls that an earlier cell made."""
        if self.widget.comm is None:
            return
        if self._shell:
            self._shell.events.unregister("post_run_cell", self._forget)
        self._channel.on_msg(self._answer, remove=True)
        for widget in set(self.controls.values()):
            widget.unobserve(self._follow_stops, RANGE_TRAITS)
        self._row.children = ()
        for widget in (self.widget, self._channel, *self._own_controls):
            close_widget(widget)
        # IPython's Out may still hold this object, so let go of all that is large.
        self.widget.children = ()
        self.spec = {}
        self.controls = {}
        self.inputs = {}
        del self._draw, self._picture, self._channel, self._own_controls
