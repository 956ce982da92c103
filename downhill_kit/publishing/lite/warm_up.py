"""Run inside Pyodide as a kernel starts, while Jupyter is still loading."""

import os
import sys
import sysconfig
import traceback
from importlib import import_module

from .displaying import DisplayLimit
from .printing import PrintLimit


def start(rehearsal: str) -> None:
    """Start JupyterLite's kernel, and run the rehearsal's code where nobody sees its output."""
    # Among the libraries, so that the list of fonts that the build makes is published with them.
    os.environ["MPLCONFIGDIR"] = f"{sysconfig.get_path('purelib')}/matplotlib-cache"
    import_module("piplite")
    kernel = import_module("pyodide_kernel")
    shell = kernel.ipython_shell

    shell.Completer.use_jedi = False  # Tab completes names without it, and it is not sent.
    for stream in (kernel.stdout_stream, kernel.stderr_stream):
        limit = PrintLimit(stream.write)
        stream.write = limit.write
        shell.events.register("post_execute", limit.end_cell)
    publisher = shell.display_pub
    displays = DisplayLimit(publisher.publish, publisher.clear_output)
    publisher.publish = displays.publish
    publisher.clear_output = displays.clear_output
    shell.events.register("post_execute", displays.end_cell)

    # No page is connected yet, so widgets have nowhere to send to, and no request to answer.
    shell.send_comm = lambda *message: None  # JupyterLite replaces this when it connects the page.
    shell.kernel.get_parent = lambda: {}
    try:
        exec(rehearsal, {})
    except Exception:
        traceback.print_exc(file=sys.__stderr__)  # sys.stderr leads to a cell, and there is none.
        raise
    finally:
        del shell.kernel.get_parent  # This uncovers the kernel's own method.
    displays.begin()
