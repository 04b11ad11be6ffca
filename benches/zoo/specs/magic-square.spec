# Print Yes if every row, every column and both diagonals of a square have the same sum, and No
# otherwise.
n: 1..100
a[n][n]: 1..1e6
