// The reference: slow and plainly right.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
  int n;
  std::cin >> n;
  std::vector<long long> a(n);
  for (auto &value : a) std::cin >> value;
  long long best = a[0];
  for (int first = 0; first < n; first++) {
    long long sum = 0;
    for (int last = first; last < n; last++) best = std::max(best, sum += a[last]);
  }
  std::cout << best << '\n';
}
