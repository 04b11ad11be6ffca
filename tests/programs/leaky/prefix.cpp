// Before it reads, it opens its files, fills a table and the heap, and sets the rounding mode.
#include <cfenv>
#include <cstdio>
#include <vector>

int table[300000];

int main() {
    std::freopen("sum.in", "r", stdin);
    std::freopen("sum.out", "w", stdout);
    std::vector<int> heap(300000, 1);
    for (int &entry : table) entry = 1;
    int on_stack[100];
    for (volatile int &entry : on_stack) entry = 1;
    std::fesetround(FE_UPWARD);

    int count;
    std::scanf("%d", &count);
    std::vector<long long> more(100000);
    long long sum = std::fegetround() == FE_UPWARD ? 0 : 1000;
    for (long long number; count-- && std::scanf("%lld", &number) == 1;) sum += number;
    for (int at = 0; at < 300000; at += 1000) sum += table[at]++ - heap[at]-- + more[at / 3]++;
    for (volatile int &entry : on_stack) sum += entry - 1, entry = 5;
    std::fesetround(FE_DOWNWARD);
    std::printf("%lld\n", sum);
}
