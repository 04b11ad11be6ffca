// Classifies each token on its own.
#include <iostream>
#include <string>

const std::string KEYWORDS[] = {"break", "return", "switch", "while"};

bool is_number(const std::string& token) {
    return token.back() >= '0' && token.back() <= '9';
}

bool is_keyword(const std::string& token) {
    for (const std::string& keyword : KEYWORDS)
        if (token == keyword) return true;
    return false;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::cin >> n;
    while (n--) {
        std::string token;
        std::cin >> token;
        std::cout << (is_number(token) ? "number\n" : is_keyword(token) ? "keyword\n" : "name\n");
    }
    return 0;
}
