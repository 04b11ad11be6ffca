// Sorts the values and prints the last of each run.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& x : a) std::cin >> x;
    std::sort(a.begin(), a.end());
    for (int i = 0; i < n; i++)
        if (i + 1 == n || a[i] != a[i + 1]) std::cout << a[i] << '\n';
    return 0;
}
