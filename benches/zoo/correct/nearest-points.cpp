// Sweeps from left to right, with the points of the last strip ordered by height.
#include <algorithm>
#include <iostream>
#include <set>
#include <utility>
#include <vector>

using Point = std::pair<long long, long long>;

long long square(long long x) { return x * x; }

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::cin >> n;
    std::vector<Point> points(n);
    for (auto& [x, y] : points) std::cin >> x >> y;
    std::sort(points.begin(), points.end());
    long long best = 1e18;
    std::set<Point> strip;
    for (int i = 0, old = 0; i < n && best > 0; i++) {
        auto [x, y] = points[i];
        for (; square(x - points[old].first) >= best; old++)
            strip.erase({points[old].second, points[old].first});
        auto here = strip.lower_bound({y, 0});
        for (auto it = here; it != strip.end() && square(it->first - y) < best; ++it)
            best = std::min(best, square(it->first - y) + square(it->second - x));
        for (auto it = here; it != strip.begin() && square((--it)->first - y) < best;)
            best = std::min(best, square(it->first - y) + square(it->second - x));
        strip.insert({y, x});
    }
    std::cout << best << '\n';
    return 0;
}
