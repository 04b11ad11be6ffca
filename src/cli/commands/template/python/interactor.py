"""Plays the judge's side.

It is run as `interactor INPUT OUTPUT ANSWER`, reads what the solution prints, and prints what the
solution reads. It exits with 0 to accept and with 1 to reject.
This one hides a number from 1 to n, and answers "? x" with whether it is at most x.
"""

import sys
from typing import NoReturn

MAX_QUESTIONS = 30


def reject(why: str) -> NoReturn:
    print(why, file=sys.stderr)
    sys.exit(1)


with open(sys.argv[1]) as file:
    n, secret = map(int, file.read().split())
print(n, flush=True)
questions = 0
while True:
    try:
        kind, number = sys.stdin.readline().split()
        x = int(number)
    except ValueError:
        reject("expected `? x` or `! x`")
    if kind == "!":
        break
    if kind != "?":
        reject("expected `? x` or `! x`")
    questions += 1
    if questions > MAX_QUESTIONS:
        reject("too many questions")
    print("yes" if secret <= x else "no", flush=True)
if x != secret:
    reject(f"the number is {secret}")
