// Adds up every line and compares it with the first row.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::cin >> n;
    std::vector<long long> row(n), column(n);
    long long falling = 0, rising = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int x;
            std::cin >> x;
            row[i] += x;
            column[j] += x;
            if (i == j) falling += x;
            if (i + j == n - 1) rising += x;
        }
    bool magic = falling == row[0] && rising == row[0];
    for (int i = 0; i < n; i++)
        if (row[i] != row[0] || column[i] != row[0]) magic = false;
    std::cout << (magic ? "Yes\n" : "No\n");
    return 0;
}
