# There are n people, at first strangers. "join a b" merges the circles of a and b, and "ask a b"
# asks whether they are in one circle. Answer each question with Yes or No.
n: 1..2e5, q: 1..2e5
repeat q {
  op: "join" | "ask", a: 1..n, b: 1..n
}
