"""Runs a program, and notes which way each of its conditions goes: `branches.py SOURCE NOTES`.

A line `NUMBER LINE` is added to NOTES for each condition, and `NUMBER LINE OUTCOME` when that outcome
is first seen.
"""

import ast
import os
import sys

SOURCE, NOTES = sys.argv[1:3]
seen: set[tuple[int, bool]] = set()


def add_line(*words: int) -> None:
    # The program may end with os._exit, so nothing is left in a buffer.
    with open(NOTES, "a") as notes:
        print(*words, file=notes)


def note(number: int, line: int, value: object) -> bool:
    outcome = bool(value)
    if (number, outcome) not in seen:
        seen.add((number, outcome))
        add_line(number, line, int(outcome))
    return outcome


def is_always_true(test: ast.expr) -> bool:
    """Whether it is the condition of `while True`, or of `if __name__ == "__main__"`."""
    return isinstance(test, ast.Constant) or "__name__" in ast.dump(test)


with open(SOURCE, "rb") as file:
    tree = ast.parse(file.read(), SOURCE)
conditionals = [
    node for node in ast.walk(tree) if isinstance(node, (ast.If, ast.While, ast.IfExp))
]
for number, node in enumerate(conditionals):
    if not is_always_true(node.test):
        add_line(number, node.lineno)
        arguments: list[ast.expr] = [
            ast.Constant(number),
            ast.Constant(node.lineno),
            node.test,
        ]
        node.test = ast.Call(ast.Name("__note_branch__", ast.Load()), arguments, [])
sys.argv = [SOURCE]
sys.path[0] = os.path.dirname(SOURCE)
code = compile(ast.fix_missing_locations(tree), SOURCE, "exec")
exec(code, {"__name__": "__main__", "__file__": SOURCE, "__note_branch__": note})  # noqa: S102
