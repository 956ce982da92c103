"""Downhill: the names that the notebooks use, each loaded when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for editors and type checkers, which do not run __getattr__
    from . import data, labs, live, maths
    from .data import load_table
    from .exercises import Exercise, check, hints, source, yours_or_ours
    from .fitting import fit
    from .live import Lab
    from .workbench import Chooser, Predictor, save_button

MODULES = ["data", "labs", "live", "maths"]
HOMES = {  # a name, and the module that has it
    "Chooser": ".workbench",
    "Exercise": ".exercises",
    "Lab": ".live",
    "Predictor": ".workbench",
    "check": ".exercises",
    "fit": ".fitting",
    "hints": ".exercises",
    "load_table": ".data",
    "save_button": ".workbench",
    "source": ".exercises",
    "yours_or_ours": ".exercises",
}
__all__ = [*MODULES, *HOMES]


def __getattr__(name: str) -> Any:
    if name in MODULES:
        return import_module(f".{name}", __name__)
    if name in HOMES:
        return getattr(import_module(HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
