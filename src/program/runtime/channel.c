// The socket to duipai, and the way that a server ends.
//
// Nothing here may call libc for a system call in a snapshot server, where that would be trapped.

#if !defined SNAPSHOT && defined __linux__
// The twin of the macro in x86_64.c. It returns the result, or a negated `errno`. Going by number
// passes by any function of the user's that is called `read` or `write`.
#define KERNEL(name, a, b, c, d) \
    result_or_error(syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d)))
#elif !defined SNAPSHOT
#define KERNEL(name, a, b, c, d) result_or_error(POSIX_##name(a, b, c))
#define POSIX_read read
#define POSIX_write write
#define POSIX_close(descriptor, b, c) close(descriptor)
#define POSIX_exit_group(code, b, c) (_exit(code), 0)
#endif

// Turns libc's -1 and `errno` into the kernel's negated `errno`.
static inline long result_or_error(long libc_result) {
    return libc_result == -1 ? -errno : libc_result;
}

static void print_error(const char *text) { KERNEL(write, STDERR_FILENO, text, strlen(text), 0); }

// Ends the server, and tells duipai why. `error` is an `errno`, or 0 if no system call failed.
__attribute__((noreturn, cold)) static void quit_with_error(const char *reason, int error) {
    // A case may have left a line unfinished.
    print_error("\n");
    print_error(reason);
    if (error > 0) {
        char digits[16] = {0};
        char *first = digits + sizeof digits - 1;
        for (; error; error /= 10) *--first = '0' + error % 10;
        print_error(ERRNO_MARKER);
        print_error(first);
    }
    print_error("\n");
    for (;;) KERNEL(exit_group, QUIT_EXIT_CODE, 0, 0, 0);
}

__attribute__((noreturn, cold)) static void quit(const char *reason) { quit_with_error(reason, 0); }

// Passes on the result of a system call, unless that is a negated `errno`.
static long or_quit(long result, const char *reason) {
    if (result < 0) quit_with_error(reason, -result);
    return result;
}

// A signal handler of the user's may interrupt a call, so these two try again after `EINTR`.

static void receive(int channel, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        long count = KERNEL(read, channel, (char *)bytes + done, size - done, 0);
        if (count == 0) quit("duipai has closed the socket");
        if (count != -EINTR) done += or_quit(count, "cannot read from duipai");
    }
}

static void reply(int channel, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        long count = KERNEL(write, channel, (const char *)bytes + done, size - done, 0);
        if (count != -EINTR) done += or_quit(count, "cannot write to duipai");
    }
}

static void say_ready(int channel) {
    const char ready = READY_BYTE;
    reply(channel, &ready, 1);
}
