# A step goes to a cell that shares a side and is not a wall, which is drawn as #. Print the fewest
# steps from S to T, or -1 if there is no way.
n: 2..1000, m: 2..1000
g: grid(n, m, ".#", once "ST")
