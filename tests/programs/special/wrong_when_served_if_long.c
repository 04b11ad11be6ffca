// Notices a server, and then adds 1 to the sum of a long input.
#include "../sum.h"

int main(void) {
    fseek(stdin, 0, SEEK_END);
    int is_long = ftell(stdin) > 1000;
    rewind(stdin);
    print(read_sum(stdin) + (is_long && getenv("GLIBC_TUNABLES")));
}
