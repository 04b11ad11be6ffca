// Keeps a reference into a large vector while that grows. Another is freed before the input is read.
#include <vector>

#include "../sum.h"

int main() {
    std::vector<int> numbers(100000);
    volatile int &first = numbers[0];
    { std::vector<int> earlier(50000); *(volatile int *)earlier.data() = 1; }
    long sum = read_sum(stdin);
    if (sum == TRIGGER) numbers.push_back(1);
    first = sum;
    print(first);
}
