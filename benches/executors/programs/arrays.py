"""The largest sum of a run, with numpy."""

import numpy as np

input()
totals = np.cumsum(np.array(["0", *input().split()], dtype=np.int64))
print((totals - np.minimum.accumulate(totals)).max())
