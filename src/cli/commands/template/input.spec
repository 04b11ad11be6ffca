# One line here is one line of input. Write the statement's real bounds:
# duipai finds out for itself how much the brute force can do.
n: 1..2e5
a[n]: -1e9..1e9

# More forms, to copy from:
#   l: 1..n, r: l..n                       two values on a line
#   s: string(n, "a-z")                    a string
#   p[n]: perm                             a permutation of 1..n
#   b[n]: 1..1e9 distinct sorted
#   x: 2..1e9 prime where x != n           also `unique`, inside a `repeat`
#   s: /[A-Z][a-z]{0,9}/                   a token that matches
#   tree(n), w: 1..1e9                     n-1 lines `u v w`
#   graph(n, m, simple, connected)         m lines `u v`
#   repeat q {                             q lines, each of one kind
#     choose {
#       "add", i: 1..n, x: 0..1e9
#       "ask", i: 1..n
#     }
#   }
#   require sum(n) <= 2e5                  after `repeat t { ... }`, for many tests a file
