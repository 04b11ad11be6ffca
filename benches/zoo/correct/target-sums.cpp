// Counts how often each prefix sum has been seen.
#include <iostream>
#include <map>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    long long k, sum = 0, answer = 0;
    std::cin >> n >> k;
    std::map<long long, int> seen;
    seen[0] = 1;
    while (n--) {
        int x;
        std::cin >> x;
        sum += x;
        auto it = seen.find(sum - k);
        if (it != seen.end()) answer += it->second;
        seen[sum]++;
    }
    std::cout << answer << '\n';
    return 0;
}
