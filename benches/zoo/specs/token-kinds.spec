# Each token is an integer or a word. Print "number" for an integer, "keyword" for one of the words
# break, return, switch and while, and "name" for any other word.
n: 1..100
repeat n {
  choose {
    x: -1e9..1e9
    word: string(1..10, "a-z")
  }
}
