// Answers guesser.cpp. Its first argument is the input, whose first number is the secret.
#include <fstream>
#include <iostream>

int main(int, char **argv) {
  int secret, guess;
  std::ifstream(argv[1]) >> secret;
  for (int asked = 0; asked < 10 && std::cin >> guess; asked++) {
    std::cout << (guess < secret ? '<' : guess > secret ? '>' : '=') << std::endl;
    if (guess == secret) return 0;
  }
  return 1;
}
