# "name = word" stores a word in a variable, and prints "new" if the variable had no value and
# "changed" otherwise. "print name" prints the value of the variable, or "none" if it has no value.
q: 1..1000
repeat q {
  choose {
    "print", name: string(1..8, "a-z")
    name: string(1..8, "a-z"), "=", word: string(1..8, "a-z")
  }
}
