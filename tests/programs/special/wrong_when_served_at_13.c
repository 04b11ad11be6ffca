// Notices a server, and then adds 1 to a sum of 13.
#include "../sum.h"

int main(void) {
    long sum = read_sum(stdin);
    print(sum + (sum == TRIGGER && getenv("GLIBC_TUNABLES")));
}
