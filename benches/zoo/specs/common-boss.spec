# Employee 1 heads a firm, and each other employee i has the direct boss p[i]. For each pair asked,
# print their lowest common ancestor in this tree.
n: 2..2e5, q: 1..2e5
p[i in 2..n]: 1..i-1
repeat q {
  a: 1..n, b: 1..n
}
