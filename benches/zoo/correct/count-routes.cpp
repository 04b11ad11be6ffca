// Counts the routes onward from each vertex, with a memo.
#include <iostream>
#include <vector>

const int MOD = 1000000007;
int n, m;
std::vector<int> out[50001];
int ways[50001];
bool done[50001], arrives[50001];

int count(int u) {
    if (done[u]) return ways[u];
    done[u] = true;
    if (u == n) {
        arrives[u] = true;
        return ways[u] = 1;
    }
    int total = 0;
    for (int v : out[u]) {
        total = (total + count(v)) % MOD;
        if (arrives[v]) arrives[u] = true;
    }
    return ways[u] = total;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::cin >> n >> m;
    while (m--) {
        int u, v;
        std::cin >> u >> v;
        out[u].push_back(v);
    }
    int answer = count(1);
    if (!arrives[1]) std::cout << "unreachable\n";
    else std::cout << answer << '\n';
    return 0;
}
