// Prints one input. It is run as `gen SEED`, and must print the same input for the same seed.
#include <iostream>
#include <random>
#include <string>

int main(int, char **arguments) {
  std::mt19937_64 random(std::stoull(arguments[1]));
  auto between = [&](long long low, long long high) {
    return low + (long long)(random() % (high - low + 1));
  };

  // Most bugs show on small inputs with many equal values, and overflows on large values.
  long long n = between(1, 10);
  long long largest = between(0, 1) ? 5 : 1'000'000'000;
  std::cout << n << '\n';
  for (int i = 1; i <= n; i++) std::cout << between(-largest, largest) << (i < n ? ' ' : '\n');
}
