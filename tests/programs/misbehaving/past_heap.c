// Writes past the end of its heap, where the cases before it had memory.
#include <stdlib.h>
#include <string.h>

#include "../sum.h"

int main(void) {
    long sum = read_sum(stdin);
    volatile char *volatile first = malloc(100000);
    for (int i = 0; i < (sum == TRIGGER ? 0 : 8); i++) {
        char *volatile block = malloc(100000);
        memset(block, 1, 100000);
    }
    first[500000] = 1;
    print(sum);
}
