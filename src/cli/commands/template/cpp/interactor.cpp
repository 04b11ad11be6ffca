// Plays the judge's side. It is run as `interactor INPUT OUTPUT ANSWER`, reads what the solution
// prints, and prints what the solution reads. It exits with 0 to accept and with 1 to reject.
// This one hides a number from 1 to n, and answers "? x" with whether it is at most x.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

const int MAX_QUESTIONS = 30;

[[noreturn]] void reject(const std::string &why) {
  std::cerr << why << '\n';
  std::exit(1);
}

int main(int, char **arguments) {
  std::ifstream input(arguments[1]);
  long long n, secret;
  input >> n >> secret;
  std::cout << n << std::endl;
  for (int questions = 0;; questions++) {
    std::string kind;
    long long x;
    if (!(std::cin >> kind >> x) || (kind != "?" && kind != "!")) reject("expected `? x` or `! x`");
    if (kind == "!") {
      if (x != secret) reject("the number is " + std::to_string(secret));
      return 0;
    }
    if (questions == MAX_QUESTIONS) reject("too many questions");
    std::cout << (secret <= x ? "yes" : "no") << std::endl;
  }
}
