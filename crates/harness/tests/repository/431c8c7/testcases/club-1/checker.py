"""Judges one output. A failed `assert` rejects it, with its message."""
import sys


def check(given: list[str], output: list[str], answer: list[str]) -> None:
    """Each is a file's tokens: the input, the solution's output, and one right answer.

    Leave `answer` unused if you can. Then `judge stress` needs no brute force.
    """
    assert int(output[0]) + int(output[1]) == int(given[0]), "the sum is wrong"


given, output, answer = (open(path).read().split() for path in sys.argv[1:4])
try:
    # The answer is empty where none is known.
    if output != answer or not answer:
        check(given, output, answer)
except (IndexError, ValueError) as error:
    sys.exit(f"the output cannot be read: {error}")
