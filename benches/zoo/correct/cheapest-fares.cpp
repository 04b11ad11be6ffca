// Settles the cities in order of cost, with a heap.
#include <functional>
#include <iostream>
#include <queue>
#include <utility>
#include <vector>

using Entry = std::pair<long long, int>;
const long long FAR = 1e18;

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, m;
    std::cin >> n >> m;
    std::vector<std::vector<std::pair<int, int>>> flights(n + 1);
    while (m--) {
        int u, v, w;
        std::cin >> u >> v >> w;
        flights[u].push_back({v, w});
    }
    std::vector<long long> cost(n + 1, FAR);
    cost[1] = 0;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> heap;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [known, u] = heap.top();
        heap.pop();
        if (known > cost[u]) continue;
        for (auto [v, w] : flights[u]) {
            if (cost[u] + w >= cost[v]) continue;
            cost[v] = cost[u] + w;
            heap.push({cost[v], v});
        }
    }
    for (int v = 1; v <= n; v++) std::cout << (cost[v] == FAR ? -1 : cost[v]) << '\n';
    return 0;
}
