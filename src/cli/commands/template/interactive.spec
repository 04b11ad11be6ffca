# The input is what the interactor knows. The solution sees only what the interactor tells it.
n: 1..1e9, secret: 1..n
