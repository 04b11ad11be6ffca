# Three long integers a, b and c are given. Print Yes if a + b = c, and No otherwise.
a: digits(1..1000)
b: digits(1..1000)
c: digits(1..1000)
