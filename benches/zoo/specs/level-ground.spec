# A strip has n cells, all at height 0. "set l r x" brings the cells l..r to height x, and "sum l r"
# asks for the sum of their heights.
n: 1..1e5, q: 1..2e5
repeat q {
  choose {
    "set", l: 1..n, r: l..n, x: -1e9..1e9
    "sum", l: 1..n, r: l..n
  }
}
