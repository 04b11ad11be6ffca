// Keeps the names on the current path in a stack.
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int q;
    std::cin >> q;
    std::vector<std::string> path = {"root"};
    while (q--) {
        std::string op, name;
        std::cin >> op;
        if (op == "cd") {
            std::cin >> name;
            path.push_back(name);
        } else if (op == "up") {
            if (path.size() > 1) path.pop_back();
        } else {
            std::cout << path.back() << '\n';
        }
    }
    for (size_t i = 0; i < path.size(); i++) std::cout << (i ? "/" : "") << path[i];
    std::cout << '\n';
    return 0;
}
