// Recurses without end. It does so slowly: the memory of a process that is smaller than its parent
// is only sampled, and on a busy machine a quick one could overflow between two samples.
#include "../sum.h"

static long descend(long sum) {
    volatile long kept = sum;
    for (volatile int pause = 0; pause < 200; pause++) {}
    return kept == TRIGGER ? descend(sum) + kept : sum;
}

int main(void) {
    print(descend(read_sum(stdin)));
}
