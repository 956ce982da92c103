"""The lab engine: ipywidgets controls, a matplotlib picture and a caption, with no lag."""

from .controls import Drag, Points, slider
from .lab import Frame, Lab
