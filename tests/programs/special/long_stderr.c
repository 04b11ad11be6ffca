// Prints the numbers up to its input on stderr, each in ten bytes.
#include <stdio.h>

int main(void) {
    static char buffer[4096];
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    int count = 0;
    if (scanf("%d", &count) != 1) return 9;
    for (int number = 0; number < count; number++) fprintf(stderr, "%9d\n", number);
}
