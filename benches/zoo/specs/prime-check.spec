# For each x, print Yes if it is prime and No otherwise.
t: 1..1000
repeat t {
  x: 1..1e12
}
