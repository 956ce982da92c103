"""The `downhill` command.

run.py imports this before anything is installed, so each command imports what it needs itself.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks inside the package; a checkout has them beside it.
NOTEBOOKS = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"
# The homework holds solutions, so a wheel carries it outside the package, under another name.
HOMEWORK_FOLDER = "downhill-homework" if NOTEBOOKS.parent == PACKAGE else "homework"
HOMEWORK = PACKAGE.parent / HOMEWORK_FOLDER / ".source"
FIRST = "00_start_here.ipynb"
BLURB = "Linear regression by gradient descent, in pictures that you can move."

# What a kernel needs, in the browser or on Colab. pyproject.toml has the versions.
KERNEL_REQUIREMENTS = [
    "anywidget",
    "charset-normalizer",
    "ipython",
    "ipywidgets",
    "matplotlib",
    "numpy",
    "openpyxl",
    "pygments",
    "python-dateutil",
    "xlrd",
]
# The browser runs this unseen while the learner reads. The first lab drawn is much the slowest.
REHEARSAL = """
from IPython.display import display
from lessons import *

lab = labs.fit_a_line()
display(lab)
lab.close()
"""
NO_LITE = """\
--lite needs JupyterLite and Deno, which are not installed. Install Downhill with its lite extra:
    in a checkout:   pip install -r requirements-lite.txt
    from a git URL:  pip install "downhill-lessons[lite] @ git+URL\""""
NO_NBGRADER = "Homework needs nbgrader, which is not installed. Run: pip install 'nbgrader==0.9.*'"


def course_files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(NOTEBOOKS.glob("*.ipynb"))}


def copy_missing(files: dict[str, bytes], folder: Path) -> None:
    """Write the notebooks that `folder` lacks, and say which were kept."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for name, content in files.items():
        target = folder / name
        try:
            with target.open("xb") as file:  # "x" cannot overwrite
                file.write(content)
            copied += 1
        except FileExistsError:
            state = "the same as" if target.read_bytes() == content else "different from"
            print(f"Kept your {name} ({state} the course's).")
    print(f"Copied {copied} of {len(files)} notebooks to {folder}.", flush=True)


def without_nbgrader(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Its menu and its Validate button are for a teacher, who runs plain `jupyter lab`."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], "@jupyter/nbgrader"]}


def server_options(arguments: Namespace) -> list[str]:
    options = ["--ip=127.0.0.1", "--allow-root"]  # In a container there is often no other user.
    if arguments.port is not None:
        options.append(f"--port={arguments.port}")
    if arguments.no_browser:
        options.append("--no-browser")
    return options


def open_course(arguments: Namespace) -> None:
    """Open JupyterLab on the first lesson, on loopback and with its token."""
    from jupyterlab.labapp import LabApp

    folder = arguments.folder
    if folder == NOTEBOOKS:
        root = folder.parent  # so that the learner can open lessons/maths too
    else:
        root = folder
        copy_missing(course_files(), folder)

    options = [
        *server_options(arguments),
        f"--ServerApp.root_dir={root}",
        f"--LabApp.default_url=/lab/tree/{(folder / FIRST).relative_to(root).as_posix()}",
    ]
    server = LabApp.initialize_server(options)
    server.web_app.settings["page_config_hook"] = without_nbgrader
    server.start()


def copy_course(arguments: Namespace) -> None:
    from downhill_kit.publishing.colab import install_cell, with_first_cell

    files = course_files()
    if arguments.colab is not None:
        cell = install_cell(arguments.colab, KERNEL_REQUIREMENTS)
        files = {name: with_first_cell(content, cell) for name, content in files.items()}
    copy_missing(files, arguments.folder)


def require_jupyterlite() -> None:
    if find_spec("jupyterlite_pyodide_kernel") is None:
        raise ValueError(NO_LITE)


def write_site(arguments: Namespace) -> None:
    from downhill_kit.publishing.edition.folder import refuse_to_mix
    from downhill_kit.publishing.edition.preparing import Edition

    if arguments.pyodide is not None and not arguments.lite:
        raise ValueError("--pyodide is for the in-browser course. Add --lite.")
    if not arguments.title.strip():
        raise ValueError("The title is empty. Give one, or leave out --title.")
    if arguments.lite:
        require_jupyterlite()
    if arguments.source is not None:
        refuse_to_mix(arguments.source, arguments.folder)

    edition = Edition(arguments.source or NOTEBOOKS, course=NOTEBOOKS)
    print(edition.report(), flush=True)
    with TemporaryDirectory() as prepared:
        edition.write(Path(prepared))
        publish(Path(prepared), arguments)


def publish(edition: Path, arguments: Namespace) -> None:
    from downhill_kit.publishing.pages.site import Course, build

    out = arguments.folder
    course = Course(arguments.title, BLURB, covers=PACKAGE / "covers")
    if not arguments.lite:
        build(edition, out, course)
        if (out / "lite").is_dir():
            print(
                f"{out / 'lite'} still has an earlier build's notebooks. Delete it, or add --lite."
            )
        return

    from downhill_kit.publishing.lite.builder import Kernel, build_lite, notebook_address

    kernel = Kernel(KERNEL_REQUIREMENTS, own_packages=[PACKAGE], rehearsal=REHEARSAL)
    build_lite(edition, out, kernel, title=arguments.title, pyodide=arguments.pyodide)
    build(edition, out, course, notebook_address)
    (out / ".nojekyll").touch()  # Otherwise GitHub Pages leaves out files whose names begin with _.
    print("The notebooks run only from a web server. To try them, run this in that folder:")
    print("    python -m http.server --bind 127.0.0.1")


def write_homework(arguments: Namespace) -> None:
    from downhill_kit.publishing.homework.commands import hand_out

    hand_out(arguments.folder, HOMEWORK, arguments.code)


def grade_homework(arguments: Namespace) -> None:
    from downhill_kit.publishing.homework.commands import grade_class
    from downhill_kit.publishing.homework.releasing import find_assignment
    from downhill_kit.publishing.homework.sandbox import Sandbox

    assignment = find_assignment(arguments.folder, arguments.name)
    sandbox = Sandbox(
        packages=[PACKAGE, PACKAGE.parent / "downhill_kit"],
        handout=assignment.handout,
        private=[path for path in (arguments.folder, arguments.submissions, HOMEWORK) if path],
        memory=arguments.memory * 2**20,
        enabled=not arguments.unsafe_no_sandbox,
    )
    grade_class(
        assignment, arguments.submissions, sandbox, arguments.seconds, arguments.trust_names
    )


def mark_by_hand(arguments: Namespace) -> None:
    from downhill_kit.publishing.homework.commands import open_formgrader

    open_formgrader(arguments.folder, server_options(arguments))


def remove_student(arguments: Namespace) -> None:
    from downhill_kit.publishing.homework.commands import remove_row

    remove_row(arguments.folder, arguments.name, arguments.student)


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)  # argparse makes the message.
    return int(text)


def full_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def add_folder(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=full_path, help="made if it does not exist")


def add_server_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="JupyterLab's port (8888, or the next free)")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def add_assignment(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=full_path, help="the course folder")
    parser.add_argument("name", metavar="NAME", help="the assignment, such as homework_1")


def define_open(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        type=full_path,
        nargs="?",
        default="downhill-notebooks",
        help="where your notebooks are kept (%(default)s)",
    )
    add_server_options(parser)
    parser.set_defaults(run=open_course)


def define_copy(parser: ArgumentParser) -> None:
    add_folder(parser)
    parser.add_argument(
        "--colab",
        metavar="SOURCE",
        help="start each copy with a cell that installs the course from this git URL or wheel",
    )
    parser.set_defaults(run=copy_course)


def define_site(parser: ArgumentParser) -> None:
    add_folder(parser)
    parser.add_argument(
        "--from",
        dest="source",
        metavar="FOLDER",
        type=full_path,
        help="publish the notebooks of this folder, and the files in its data/",
    )
    parser.add_argument("--title", metavar="TEXT", default="Downhill", help="the course's name")
    parser.add_argument(
        "--lite", action="store_true", help="also write notebooks that run in the browser"
    )
    parser.add_argument(
        "--pyodide",
        metavar="SOURCE",
        help="a folder or URL that holds Pyodide, in place of Pyodide's own distribution",
    )
    parser.set_defaults(run=write_site)


def define_homework(parser: ArgumentParser) -> None:
    add_folder(parser)
    parser.add_argument("--code", help="with a student's ID, this decides their data (random)")
    parser.set_defaults(run=write_homework)


def define_grade(parser: ArgumentParser) -> None:
    add_assignment(parser)
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=full_path,
        nargs="?",
        help="a folder, a zip or a notebook; with none, the marks and feedback are written again",
    )
    parser.add_argument(
        "--trust-names", action="store_true", help="go by the files' names, even where in doubt"
    )
    parser.add_argument(
        "--seconds", type=positive, default=30, help="the limit for one cell (%(default)s)"
    )
    parser.add_argument(
        "--memory", type=positive, default=2048, help="a submission's limit, in MB (%(default)s)"
    )
    parser.add_argument(
        "--unsafe-no-sandbox",
        action="store_true",
        help="run students' code with all your own rights",
    )
    parser.set_defaults(run=grade_homework)


def define_formgrader(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=full_path, help="the course folder")
    add_server_options(parser)
    parser.set_defaults(run=mark_by_hand)


def define_remove(parser: ArgumentParser) -> None:
    add_assignment(parser)
    parser.add_argument("student", metavar="STUDENT", help="as in the student column of grades.csv")
    parser.set_defaults(run=remove_student)


# Each command's name, what it does, and the function that defines its arguments.
COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "open": ("copy the notebooks to DIR, and open JupyterLab on lesson 00", define_open),
    "copy": ("only copy the notebooks to DIR", define_copy),
    "site": ("write the course to DIR as a web site", define_site),
    "homework": ("write a course folder to DIR, with homework to hand out", define_homework),
    "grade": ("grade the submissions for one assignment of the course in DIR", define_grade),
    "formgrader": ("mark the written answers of the course in DIR, by hand", define_formgrader),
    "remove": ("delete one student's row, marks and feedback for an assignment", define_remove),
}
NEED_NBGRADER = ("homework", "grade", "formgrader", "remove")


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="downhill",
        description="`downhill [DIR]` is short for `downhill open [DIR]`.",
        epilog="A notebook that is already in DIR is never overwritten.",
    )
    parser.add_argument("--version", action="version", version=version("downhill-lessons"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (summary, define) in COMMANDS.items():
        define(commands.add_parser(name, help=summary, description=summary))
    return parser


def main() -> None:
    words = sys.argv[1:]
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "open")
    arguments = make_parser().parse_args(words)
    if words[0] in NEED_NBGRADER and find_spec("nbgrader") is None:
        sys.exit(NO_NBGRADER)
    if isinstance(sys.stdout, TextIOWrapper):  # On Windows, a pipe cannot take every letter.
        sys.stdout.reconfigure(errors="backslashreplace")

    try:
        arguments.run(arguments)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:  # It may come from reading, writing or printing. It names any file.
        sys.exit(f"Stopped: {error}")


if __name__ == "__main__":
    main()
