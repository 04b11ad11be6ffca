// The program under test. This one prints the largest sum of a non-empty run of the array.
#include <algorithm>
#include <iostream>

int main() {
  int n;
  std::cin >> n;
  long long best = -2'000'000'000, ending_here = 0;
  for (long long a; n-- && std::cin >> a;) {
    ending_here = std::max(ending_here + a, a);
    best = std::max(best, ending_here);
  }
  std::cout << best << '\n';
}
