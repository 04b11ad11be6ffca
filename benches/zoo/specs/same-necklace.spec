# Two strings have the same length n. Print Yes if one is a rotation of the other, and No otherwise.
n: 1..3e5
s: string(n, "a-z")
t: string(n, "a-z")
