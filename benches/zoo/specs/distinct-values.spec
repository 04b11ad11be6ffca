# Print the different values among n integers, in increasing order.
n: 1..3e5
a[n]: -2e9..2e9
