"""Recurses deeply in a thread that nobody joins."""

import sys
import threading


def descend(depth: int) -> int:
    return descend(depth - 1) if depth else sum(map(int, sys.stdin.read().split()[1:]))


sys.setrecursionlimit(10**6)
threading.stack_size(1 << 27)
threading.Thread(target=lambda: print(descend(10**4))).start()
