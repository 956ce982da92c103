"""Lesson 13's widgets: choosing a file and its columns, and saving predictions."""

from .chooser import Chooser
from .saver import save_button
