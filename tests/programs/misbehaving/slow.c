// Takes a little more than 0.5 s, and exits.
#include <time.h>

#include "../sum.h"

int main(void) {
    long sum = read_sum(stdin);
    if (sum == TRIGGER)
        while (clock() < CLOCKS_PER_SEC * 5 / 8) continue;
    print(sum);
}
