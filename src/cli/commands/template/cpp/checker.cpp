// Judges one output. It is run as `checker INPUT OUTPUT ANSWER`, where ANSWER is what the reference
// printed. It exits with 0 to accept, with 1 to reject, and with 3 if ANSWER is the one at fault.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

[[noreturn]] void reject(const std::string &why) {
  std::cerr << why << '\n';
  std::exit(1);
}

int main(int, char **arguments) {
  std::ifstream input(arguments[1]), output(arguments[2]), answer(arguments[3]);

  // Replace this loop, which only compares tokens. Read the input, check that the output is a
  // legal answer to it, and then that it is as good as the reference's.
  std::string expected, found;
  while (answer >> expected) {
    if (!(output >> found)) reject("the output ends before " + expected);
    if (found != expected) reject("expected " + expected + ", found " + found);
  }

  if (output >> found) reject("the output goes on with " + found);
}
