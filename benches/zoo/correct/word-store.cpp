// Keeps the variables in a map.
#include <iostream>
#include <map>
#include <string>

std::map<std::string, std::string> store;

std::string value_of(const std::string& name) {
    auto it = store.find(name);
    return it == store.end() ? "none" : it->second;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int q;
    std::cin >> q;
    while (q--) {
        std::string first, second, word;
        std::cin >> first >> second;
        if (second != "=") {
            std::cout << value_of(second) << '\n';
        } else {
            std::cin >> word;
            std::cout << (store.count(first) == 0 ? "new\n" : "changed\n");
            store[first] = word;
        }
    }
    return 0;
}
