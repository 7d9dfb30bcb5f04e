"""Python runs this before each helper program. It makes the exit code say how the helper ended."""
import os
import sys
import threading
from importlib.machinery import SourceFileLoader

RAISED = 70


def end(kind: type, error: BaseException, traceback: object) -> None:
    """Python exits with 1, which is a rejection. Only a failed `assert` is meant as one."""
    sys.__excepthook__(kind, error, traceback)
    leave(1 if isinstance(error, AssertionError) else RAISED)


def end_from_thread(raised: "threading.ExceptHookArgs") -> None:
    """Python would end only the thread, and exit with 0."""
    if not isinstance(raised.exc_value, SystemExit):
        end(raised.exc_type, raised.exc_value, raised.exc_traceback)
    code = raised.exc_value.code
    if not isinstance(code, (int, type(None))):
        print(code, file=sys.stderr)
        leave(1)
    if code:
        leave(code)


def leave(code: int) -> None:
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    finally:
        os._exit(code)


def path_stats(loader: SourceFileLoader, path: str) -> dict:
    """A .pyc goes by size and time, and may be stale. Without those, the source is read."""
    if not path.startswith(INSTALLED):
        raise OSError
    return usual_path_stats(loader, path)


sys.path.remove(os.path.dirname(__file__))
INSTALLED = tuple(os.path.join(folder, "") for folder in sys.path)
usual_path_stats = SourceFileLoader.path_stats
SourceFileLoader.path_stats = path_stats
sys.excepthook = end
threading.excepthook = end_from_thread

# The installation may have a file of this name too, as Homebrew's does.
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    pass
sys.modules[__name__] = this
