"""Changes numpy's own settings and objects, makes a large array, and recurses deeply."""

import sys

import numpy as np


def depth(left):
    return depth(left - 1) + 1 if left else 0


sys.setrecursionlimit(100_000)
leaked = np.geterr()["over"] == "raise" or hasattr(np, "marked")
np.seterr(over="raise")
np.marked = True
zeros = np.zeros(1_000_000, dtype=np.int64)
numbers = np.array(sys.stdin.read().split()[1:], dtype=np.int64)
print(numbers.sum() + zeros[::1000].sum() + leaked + depth(20_000) - 20_000)
zeros[::1000] = 1
