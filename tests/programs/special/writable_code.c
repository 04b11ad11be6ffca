// Has memory that is both writable and executable before the runtime takes over.
#include <sys/mman.h>

#include "../sum.h"

__attribute__((constructor(101))) static void map_code(void) {
    mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(void) { print(read_sum(stdin)); }
