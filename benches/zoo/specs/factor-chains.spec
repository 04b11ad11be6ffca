# For each x, count the ways to write it as an ordered product of one or more integers above 1,
# modulo 1,000,000,007.
t: 1..200
repeat t {
  x: 2..1e12
}
