"""The folders mirror the project's. `browser` tries the whole, as a person meets it."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
