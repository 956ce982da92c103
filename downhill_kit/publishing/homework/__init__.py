"""Handing out and grading homework, with nbgrader. Read commands.py first, then grading.py.

executing.py and hidden_tests.py run inside the sandbox, so this file imports nothing.
"""

RESULT_TYPE = "application/vnd.downhill.result+json"  # an output with points, or with the ID
