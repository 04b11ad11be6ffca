# Print the least squared distance between two of n points, which may coincide.
n: 2..2e5
repeat n {
  x: 0..1e6, y: 0..1e6
}
