# Each test gives four points in any order. Print Yes if they are the corners of a square of
# positive area, and No otherwise.
t: 1..100
repeat t {
  repeat 4 {
    x: -1e4..1e4, y: -1e4..1e4
  }
}
