// Compares the least rotations of the two strings.
#include <algorithm>
#include <iostream>
#include <string>

std::string least_rotation(const std::string& s) {
    int n = s.size(), i = 0, j = 1, k = 0;
    std::string twice = s + s;
    while (i < n && j < n && k < n) {
        if (twice[i + k] == twice[j + k]) {
            k++;
            continue;
        }
        if (twice[i + k] > twice[j + k]) i += k + 1;
        else j += k + 1;
        if (i == j) j++;
        k = 0;
    }
    return twice.substr(std::min(i, j), n);
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::string s, t;
    std::cin >> n >> s >> t;
    std::cout << (least_rotation(s) == least_rotation(t) ? "Yes\n" : "No\n");
    return 0;
}
