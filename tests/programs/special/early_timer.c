// Starts a fast timer before the runtime takes over, so that a fork server's calls are interrupted.
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "../sum.h"

static void on_alarm(int number) {}

__attribute__((constructor(101))) static void start_timer(void) {
    // Without SA_RESTART, a call that the signal interrupts fails with EINTR.
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

int main(void) {
    // A fork has no timer, so there this sleep spans many of the server's signals.
    usleep(10000);
    print(read_sum(stdin));
}
