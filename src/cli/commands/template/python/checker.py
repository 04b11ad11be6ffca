"""Judges one output.

It is run as `checker INPUT OUTPUT ANSWER`, where ANSWER is what the reference printed. It exits with 0
to accept, with 1 to reject, and with 3 if ANSWER is the one at fault.
"""

import sys
from typing import NoReturn


def reject(why: str) -> NoReturn:
    print(why, file=sys.stderr)
    sys.exit(1)


def tokens_of(path: str) -> list[str]:
    with open(path, errors="replace") as file:
        return file.read().split()


given, output, answer = map(tokens_of, sys.argv[1:4])

# Replace what follows, which only compares tokens. Check that `output` is a legal answer to `given`,
# and then that it is as good as `answer`.
for expected, found in zip(answer, output):
    if found != expected:
        reject(f"expected {expected}, found {found}")
if len(output) != len(answer):
    reject(f"expected {len(answer)} tokens, found {len(output)}")
