// Deals the prime powers out to k factors, and excludes the deals that leave a factor at 1.
#include <iostream>
#include <utility>
#include <vector>

using Factors = std::vector<std::pair<long long, int>>;
const long long MOD = 1000000007;

long long count(const Factors& factors) {
    static long long choose[81][81];
    for (int i = 0; i <= 80; i++) {
        choose[i][0] = 1;
        for (int j = 1; j <= i; j++) choose[i][j] = (choose[i - 1][j - 1] + choose[i - 1][j]) % MOD;
    }
    long long exact[41] = {}, answer = 0;
    for (int k = 1; k <= 40; k++) {
        long long ways = 1;
        for (auto [p, e] : factors) ways = ways * choose[e + k - 1][e] % MOD;
        for (int j = 1; j < k; j++) ways = (ways + (MOD - choose[k][j]) * exact[j]) % MOD;
        exact[k] = ways;
        answer += ways;
    }
    return answer % MOD;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    const int LIMIT = 1000000;
    std::vector<int> primes;
    std::vector<bool> crossed(LIMIT + 1);
    for (int p = 2; p <= LIMIT; p++) {
        if (crossed[p]) continue;
        primes.push_back(p);
        for (long long j = 1LL * p * p; j <= LIMIT; j += p) crossed[j] = true;
    }
    int t;
    std::cin >> t;
    while (t--) {
        long long x;
        std::cin >> x;
        Factors factors;
        for (long long p : primes) {
            if (p * p > x) break;
            int e = 0;
            for (; x % p == 0; x /= p) e++;
            if (e > 0) factors.push_back({p, e});
        }
        if (x > 1) factors.push_back({x, 1});
        std::cout << count(factors) << '\n';
    }
    return 0;
}
