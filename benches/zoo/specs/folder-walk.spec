# A walk starts in the top folder, which is named root. "cd name" enters a subfolder, "up" goes to
# the parent (or stays, in the top folder), and "where" prints the name of the current folder. At
# the end, print the whole path, with / between the names.
q: 1..1e5
repeat q {
  choose {
    "cd", name: string(1..20, "a-z")
    "up"
    "where"
  }
}
