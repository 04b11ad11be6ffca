// Adds the digits from the right.
#include <algorithm>
#include <iostream>
#include <string>

int digit(const std::string& s, size_t place) {
    return place < s.size() ? s[s.size() - 1 - place] - '0' : 0;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::string a, b, c, sum;
    std::cin >> a >> b >> c;
    int carry = 0;
    for (size_t place = 0; place < std::max(a.size(), b.size()); place++) {
        int total = digit(a, place) + digit(b, place) + carry;
        sum += char('0' + total % 10);
        carry = total / 10;
    }
    if (carry > 0) sum += '1';
    std::cout << (std::string(sum.rbegin(), sum.rend()) == c ? "Yes\n" : "No\n");
    return 0;
}
