// A strong probable-prime test, with bases that make it exact in this range.
#include <iostream>

const int BASES[] = {2, 3, 5, 7, 11, 13, 17};

long long times(long long a, long long b, long long mod) { return (__int128)a * b % mod; }

long long power(long long base, long long e, long long mod) {
    long long result = 1;
    for (; e > 0; e /= 2, base = times(base, base, mod))
        if (e % 2) result = times(result, base, mod);
    return result;
}

bool prime(long long x) {
    if (x < 2) return false;
    for (int base : BASES)
        if (x % base == 0) return x == base;
    long long odd = x - 1;
    int twos = 0;
    for (; odd % 2 == 0; odd /= 2) twos++;
    for (int base : BASES) {
        long long y = power(base, odd, x);
        if (y == 1) continue;
        for (int i = 1; i < twos && y != x - 1; i++) y = times(y, y, x);
        if (y != x - 1) return false;
    }
    return true;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int t;
    std::cin >> t;
    while (t--) {
        long long x;
        std::cin >> x;
        std::cout << (prime(x) ? "Yes\n" : "No\n");
    }
    return 0;
}
