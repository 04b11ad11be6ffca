// The functions of libc that the linker's `--wrap` replaces in a static build.
//
// A trapped system call is sound but slow, so libc's usual calls come straight here. A libc that
// names them otherwise only loses that speed.
#include <sys/time.h>

// Stands in for one of libc's functions, and so reports an error as libc does.
static long wrapped_syscall(long number, long a, long b, long c) {
    if (!is_independent_of_case(number)) end_prefix();
    long result = is_snapshot ? emulate(number, a, b, c, 0) : ordinary_syscall(number, a, b, c);
    if (result >= 0) return result;
    errno = -result;
    return -1;
}

// mod.rs has the same list, for the linker, and a test there fails if they differ.
#define WRAP(function, call) \
    long __wrap_##function(long a, long b, long c) { return wrapped_syscall(SYS_##call, a, b, c); }
WRAP(read, read)
WRAP(__read, read)
WRAP(__libc_read, read)
WRAP(write, write)
WRAP(__write, write)
WRAP(__libc_write, write)
WRAP(writev, writev)
WRAP(lseek64, lseek)
WRAP(__lseek64, lseek)
WRAP(__fstat64, fstat)
WRAP(__open, open)
WRAP(__libc_open, open)
WRAP(__close_nocancel, close)
WRAP(__close, close)
WRAP(__dup3, dup3)
WRAP(_exit, exit_group)

// A program may seed a generator from a clock or time itself, so reading one ends the prefix. libc
// reads most clocks without a system call.
#define WRAP_CLOCK(function)                   \
    long __real_##function(long a, long b);    \
    long __wrap_##function(long a, long b) {   \
        end_prefix();                          \
        return __real_##function(a, b);        \
    }
WRAP_CLOCK(clock)
WRAP_CLOCK(clock_gettime)
WRAP_CLOCK(gettimeofday)
WRAP_CLOCK(time)

#ifdef RUST
// Before `main`, Rust's standard library checks that the standard streams are open, and prepares a
// message for a stack overflow. On the snapshot they are, and an overflow is declined.
#include <poll.h>
#include <pthread.h>

int __real_poll(struct pollfd *streams, nfds_t count, int timeout);
int __wrap_poll(struct pollfd *streams, nfds_t count, int timeout) {
    bool is_check_of_streams = count == 3 && timeout == 0 && streams[0].events == 0;
    return is_snapshot && is_check_of_streams ? 0 : __real_poll(streams, count, timeout);
}

int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return is_snapshot ? ENOSYS : __real_pthread_getattr_np(thread, attributes);
}

// The library leaves alone a signal that already has an action.
int __real_sigaction(int number, const struct sigaction *action, struct sigaction *earlier);
int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *earlier) {
    bool is_question = !action && earlier && (number == SIGSEGV || number == SIGBUS);
    if (!is_snapshot || !is_question) return __real_sigaction(number, action, earlier);
    *earlier = (struct sigaction){.sa_handler = SIG_IGN};
    return 0;
}
#endif
