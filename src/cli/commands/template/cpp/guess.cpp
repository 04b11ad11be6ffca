// The program under test. This one finds a number from 1 to n by asking "is it at most x?".
#include <iostream>
#include <string>

int main() {
  long long low = 1, high;
  std::cin >> high;
  while (low < high) {
    long long middle = (low + high) / 2;
    std::cout << "? " << middle << std::endl;
    std::string reply;
    std::cin >> reply;
    if (reply == "yes") {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  std::cout << "! " << low << std::endl;
}
