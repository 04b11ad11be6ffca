// Its large blocks are mappings. It gets them before and after it reads, grows them and frees them.
#include <stdlib.h>

#include "../sum.h"

int main(void) {
    long *volatile early = calloc(50000, sizeof(long));
    early[7] = 1;
    long sum = read_sum(stdin);
    long *volatile late = calloc(60000, sizeof(long));
    early[40000] += sum;
    late[50000] += early[7]++;
    early = realloc(early, 90000 * sizeof(long));
    sum = early[40000] * late[50000];
    free(late);
    free(early);
    print(sum);
}
