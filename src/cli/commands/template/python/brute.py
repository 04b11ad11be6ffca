"""The reference: slow and plainly right."""

n = int(input())
a = list(map(int, input().split()))
print(max(sum(a[first : last + 1]) for first in range(n) for last in range(first, n)))
