# Print the sum of the minima of all stretches of k consecutive values of an array.
n: 1..3e5, k: 1..n
a[n]: 1..1e9
