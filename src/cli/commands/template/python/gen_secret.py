"""Prints one input. It is run as `gen SEED`, and must print the same input for the same seed."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, random.choice([10, 10**9]))
print(n, random.randint(1, n))
