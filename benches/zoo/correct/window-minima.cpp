// Keeps the candidates for the minimum in a monotonic queue.
#include <deque>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, k;
    std::cin >> n >> k;
    std::vector<int> a(n);
    for (int& x : a) std::cin >> x;
    long long total = 0;
    std::deque<int> rising;
    for (int i = 0; i < n; i++) {
        while (!rising.empty() && a[rising.back()] >= a[i]) rising.pop_back();
        rising.push_back(i);
        if (rising.front() <= i - k) rising.pop_front();
        if (i >= k - 1) total += a[rising.front()];
    }
    std::cout << total << '\n';
    return 0;
}
