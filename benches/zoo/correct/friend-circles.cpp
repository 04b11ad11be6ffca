// Disjoint sets, with union by size and path halving.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

std::vector<int> parent, members;

int find(int x) {
    while (parent[x] != x) x = parent[x] = parent[parent[x]];
    return x;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, q;
    std::cin >> n >> q;
    members.assign(n + 1, 1);
    for (int x = 0; x <= n; x++) parent.push_back(x);
    while (q--) {
        std::string op;
        int a, b;
        std::cin >> op >> a >> b;
        a = find(a);
        b = find(b);
        if (op == "ask") {
            std::cout << (a == b ? "Yes\n" : "No\n");
        } else if (a != b) {
            if (members[a] > members[b]) std::swap(a, b);
            parent[a] = b;
            members[b] += members[a];
        }
    }
    return 0;
}
