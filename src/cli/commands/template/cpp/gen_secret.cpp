// Prints one input. It is run as `gen SEED`, and must print the same input for the same seed.
#include <iostream>
#include <random>
#include <string>

int main(int, char **arguments) {
  std::mt19937_64 random(std::stoull(arguments[1]));
  long long largest = random() % 2 ? 10 : 1'000'000'000;
  long long n = 1 + random() % largest;
  std::cout << n << ' ' << 1 + random() % n << '\n';
}
