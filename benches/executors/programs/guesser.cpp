// Finds a number up to 1,000 in at most ten questions.
#include <iostream>

int main() {
  int lo = 1, hi = 1000;
  for (char reply = 0; reply != '=';) {
    int guess = (lo + hi) / 2;
    std::cout << guess << std::endl;
    if (!(std::cin >> reply)) return 1;
    if (reply == '<') lo = guess + 1;
    if (reply == '>') hi = guess - 1;
  }
}
