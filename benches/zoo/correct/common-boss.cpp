// Lowest common ancestors by heavy paths.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, q;
    std::cin >> n >> q;
    std::vector<int> boss(n + 1), size(n + 1, 1), heavy(n + 1), top(n + 1, 1);
    for (int v = 2; v <= n; v++) std::cin >> boss[v];
    for (int v = n; v >= 2; v--) size[boss[v]] += size[v];
    for (int v = 2; v <= n; v++)
        if (!heavy[boss[v]] || size[v] > size[heavy[boss[v]]]) heavy[boss[v]] = v;
    for (int v = 2; v <= n; v++) top[v] = heavy[boss[v]] == v ? top[boss[v]] : v;
    while (q--) {
        int a, b;
        std::cin >> a >> b;
        while (top[a] != top[b]) {
            if (top[a] < top[b]) std::swap(a, b);
            a = boss[top[a]];
        }
        std::cout << std::min(a, b) << '\n';
    }
    return 0;
}
