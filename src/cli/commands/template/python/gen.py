"""Prints one input. It is run as `gen SEED`, and must print the same input for the same seed."""

import random
import sys

random.seed(int(sys.argv[1]))

# Most bugs show on small inputs with many equal values, and overflows on large values.
n = random.randint(1, 10)
largest = random.choice([5, 10**9])
print(n)
print(*(random.randint(-largest, largest) for _ in range(n)))
