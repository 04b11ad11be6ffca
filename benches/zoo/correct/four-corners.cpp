// Sorts the six squared distances: four equal sides, then two diagonals.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int t;
    std::cin >> t;
    while (t--) {
        long long x[4], y[4];
        std::vector<long long> d;
        for (int i = 0; i < 4; i++) {
            std::cin >> x[i] >> y[i];
            for (int j = 0; j < i; j++)
                d.push_back((x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]));
        }
        std::sort(d.begin(), d.end());
        bool square = d[0] > 0 && d[0] == d[3] && d[4] == 2 * d[0] && d[5] == d[4];
        std::cout << (square ? "Yes\n" : "No\n");
    }
    return 0;
}
