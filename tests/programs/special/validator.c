// A tool that reads given files and writes one: `validator ANSWER FEEDBACK/ < output`.
#include <stdio.h>

int main(int argc, char **argv) {
    int expected, got;
    if (argc != 3 || fscanf(fopen(argv[1], "r"), "%d", &expected) != 1) return 1;
    if (scanf("%d", &got) == 1 && got == expected) return 42;
    char path[100];
    sprintf(path, "%s/judgemessage.txt", argv[2]);
    fprintf(fopen(path, "a"), "expected %d", expected);
    return 43;
}
