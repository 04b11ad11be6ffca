// Uses 40 MiB, and stays long enough to be sampled. The kernel reports a peak only above the
// parent's own heap, and other tests in the same process can make that large.
#include <unistd.h>

#include "../sum.h"

volatile char array[40 << 20];

int main(void) {
    long sum = read_sum(stdin);
    if (sum == TRIGGER) {
        for (size_t i = 0; i < sizeof array; i += 4096) array[i] = 1;
        sleep(1);
    }
    print(sum);
}
