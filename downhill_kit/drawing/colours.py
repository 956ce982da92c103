"""One colour for each meaning. The bright ones are Paul Tol's colour-blind-safe "vibrant" set."""

Colour = str | tuple[str, float]  # a colour, or a colour and its opacity

DATA = "#0077bb"  # the rows that a fit learns from: dots
FIT = "#cc3311"  # the model's line or curve
PATH = "#ee3377"  # where descent has been
BEST = "#009988"  # the optimum, or the truth: a star or a dashed line
UNSEEN = "#ee7733"  # held-out rows and their error: crosses
RIVAL = "#33bbee"  # a second way of descending, in a race
GROUND = "#4a7fb5"  # a cost's surface. Use it in translucent layers, which suit any theme.
INTERCEPT = "#9060d8"  # the gradient's part along θ₀
SLOPE = "#9c7400"  # and its part along θ₁

# These two are too pale for words, which take a deeper shade that suits a dark page as well.
FOR_WORDS: dict[Colour, Colour] = {UNSEEN: "#bf5f00", RIVAL: "#0a80a8"}

# In the browser, these two become the theme's own colours for text and for the page.
INK = "#000000"
PAPER = "#ffffff"

MUTED = (INK, 0.7)  # words that matter less
AXIS = (INK, 0.5)  # a panel's edges and ticks
FAINT = (INK, 0.3)  # lines that matter less
