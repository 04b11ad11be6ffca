// A segment tree with lazy assignment.
#include <iostream>
#include <string>
#include <vector>

struct Strip {
    static constexpr int NONE = 2000000000;
    int n;
    std::vector<long long> total;
    std::vector<int> pending;

    explicit Strip(int n) : n(n), total(4 * n), pending(4 * n, NONE) {}

    void apply(int node, int length, int x) {
        total[node] = 1LL * length * x;
        pending[node] = x;
    }

    void push(int node, int low, int mid, int high) {
        if (pending[node] == NONE) return;
        apply(2 * node, mid - low + 1, pending[node]);
        apply(2 * node + 1, high - mid, pending[node]);
        pending[node] = NONE;
    }

    void set(int node, int low, int high, int l, int r, int x) {
        if (r < low || high < l) return;
        if (l <= low && high <= r) return apply(node, high - low + 1, x);
        int mid = (low + high) / 2;
        push(node, low, mid, high);
        set(2 * node, low, mid, l, r, x);
        set(2 * node + 1, mid + 1, high, l, r, x);
        total[node] = total[2 * node] + total[2 * node + 1];
    }

    long long sum(int node, int low, int high, int l, int r) {
        if (r < low || high < l) return 0;
        if (l <= low && high <= r) return total[node];
        int mid = (low + high) / 2;
        push(node, low, mid, high);
        return sum(2 * node, low, mid, l, r) + sum(2 * node + 1, mid + 1, high, l, r);
    }

    void set(int l, int r, int x) { set(1, 1, n, l, r, x); }
    long long sum(int l, int r) { return sum(1, 1, n, l, r); }
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, q;
    std::cin >> n >> q;
    Strip strip(n);
    while (q--) {
        std::string op;
        int l, r, x;
        std::cin >> op >> l >> r;
        if (op == "set") {
            std::cin >> x;
            strip.set(l, r, x);
        } else {
            std::cout << strip.sum(l, r) << '\n';
        }
    }
    return 0;
}
