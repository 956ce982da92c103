"""Set Downhill up in .venv, then open it or work on it.

python run.py [--port N] [--no-browser]   open JupyterLab on lesson 00
python run.py test [PYTEST ARGUMENTS]     run the linters, mypy, the tests and nbval
python run.py refresh [NOTEBOOK ...]      run the notebooks and store their outputs
python run.py wheels [REQUIREMENTS]       check that no platform has to compile anything
python run.py COMMAND ...                 the same as `downhill COMMAND ...`
"""

# Even Python 2 must be able to parse this file, or it could not say that it is too old.
import sys

if sys.version_info < (3, 11):
    sys.exit(
        "Downhill needs Python 3.11 or later, and this is %d.%d: see https://www.python.org/downloads/"
        % sys.version_info[:2]
    )

from lessons.cli import COMMANDS, NEED_NBGRADER, NOTEBOOKS
from tools.environment import hand_over, prepare

HELP = "%s\nCOMMAND is one of: %s." % (__doc__, ", ".join(COMMANDS))
EVERYTHING = [
    "requirements.txt",
    "requirements-homework.txt",
    "requirements-lite.txt",
    "requirements-dev.txt",
]

arguments = sys.argv[1:]
command = arguments[0] if arguments else ""

if command in ("-h", "--help"):
    print(HELP)
elif command == "test":
    prepare(*EVERYTHING)
    hand_over("tools.check", *arguments[1:])
elif command == "refresh":
    prepare("requirements.txt")
    hand_over("tools.refresh", *arguments[1:])
elif command == "wheels":
    prepare(*EVERYTHING)
    hand_over("tools.wheels", *arguments[1:])
elif command in NEED_NBGRADER:
    prepare("requirements.txt", "requirements-homework.txt")
    hand_over("lessons.cli", *arguments)
elif command == "site" and "--lite" in arguments:
    prepare("requirements.txt", "requirements-lite.txt")
    hand_over("lessons.cli", *arguments)
elif command in COMMANDS:
    prepare("requirements.txt")
    hand_over("lessons.cli", *arguments)
elif not command or command.startswith("-"):
    prepare("requirements.txt")
    hand_over("lessons.cli", str(NOTEBOOKS), *arguments)
else:
    sys.exit("There is no command %r.\n\n%s" % (command, HELP))
