# Count the non-empty contiguous stretches of an array whose sum is exactly k.
n: 1..2e5, k: -1e14..1e14
a[n]: -1e9..1e9
