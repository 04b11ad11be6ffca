// Both parties of a guessing game. With a file it is the interactor, and the file has the number.
// The solution goes wrong on 13, and does not flush its first line if it is told 0.
#include <signal.h>
#include <stdio.h>

static int questions;

static int interact(const char *path) {
    int secret, guess;
    signal(SIGPIPE, SIG_IGN);
    fscanf(fopen(path, "r"), "%d", &secret);
    printf("%d\n", secret == 0 ? 0 : 1000);
    while (!fflush(stdout) && scanf("%d", &guess) == 1 && ++questions <= 10) {
        puts(guess < secret ? "<" : guess > secret ? ">" : "=");
        if (guess == secret) return 0;
    }
    return 1;
}

int main(int argc, char **argv) {
    if (argc > 1) return interact(argv[1]);
    int lo = 1, hi;
    scanf("%d", &hi);
    for (char reply = 0; reply != '=' && ++questions <= 10;) {
        int guess = (lo + hi) / 2;
        printf("%d\n", guess == 13 ? 12 : guess);
        if (hi > 0) fflush(stdout);
        if (scanf(" %c", &reply) != 1) return 0;
        if (reply == '<') lo = guess + 1;
        if (reply == '>') hi = guess - 1;
    }
}
