"""The program under test. This one prints the largest sum of a non-empty run of the array."""

n = int(input())
a = list(map(int, input().split()))
best = a[0]
ending_here = 0
for value in a:
    ending_here = max(ending_here + value, value)
    best = max(best, ending_here)
print(best)
