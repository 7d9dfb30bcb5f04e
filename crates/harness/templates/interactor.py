"""Plays the site's side. `print` talks to the solution, and a failed `assert` rejects it."""
import sys


def play(secret: list[str]) -> None:
    """`secret` is the tokens of the case's .in file. `input()` reads a line of the solution's."""
    print("fill in `play`, and write what the site hides in a .in file", file=sys.stderr)
    sys.exit(3)


try:
    play(open(sys.argv[1]).read().split())
except (EOFError, IndexError, ValueError) as error:
    sys.exit(f"the solution's line is missing, or cannot be read: {error}")
