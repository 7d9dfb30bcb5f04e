"""Judges one output. A failed `assert` rejects it, with its message."""
import sys
import traceback


def check(given: list[str], output: list[str], answer: list[str]) -> None:
    """Each is a file's tokens: the input, the solution's output, and one right answer.

    Leave `answer` unused if you can. Then `judge stress` needs no brute force.
    """
    print("fill in `check`: assert what makes an output right", file=sys.stderr)
    sys.exit(3)


def tokens(path: str) -> list[str]:
    return open(path).read().split()


def objection(output: str) -> str:
    """Why `check` rejects that file, with the line that does. Empty if it accepts."""
    try:
        check(tokens(sys.argv[1]), tokens(output), tokens(sys.argv[3]))
    except (AssertionError, IndexError, ValueError, SystemExit) as error:
        if isinstance(error, SystemExit) and not error.code:
            return ""
        if isinstance(error, SystemExit) and error.code == 3:
            sys.exit(0 if tokens(sys.argv[2]) == tokens(sys.argv[3]) != [] else 3)
        frames = traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if frame.filename == __file__][-1]
        unread = "the output cannot be read: " * isinstance(error, (IndexError, ValueError))
        return f"{unread}{error}\nline {place.lineno}: {place.line}".strip()
    return ""


# `check` is tried on the known answer before it is believed. The file is empty where none is known.
if tokens(sys.argv[3]) and (fault := objection(sys.argv[3])):
    print(f"`check` rejects the known answer, so correct one of the two: {fault}", file=sys.stderr)
    sys.exit(3)
sys.exit(objection(sys.argv[2]) or None)
