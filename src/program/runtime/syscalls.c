// The system calls of a case. None reaches the kernel with an effect that would outlast the case.
// The kernel turns each into SIGSYS, unless wrappers.c has taken it first.
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>

// The kernel cannot write to a write-protected page. So in the next three functions it answers into
// a buffer on our stack, and our copy to the program's memory faults as any other write does.

static long read_clock(clockid_t id, struct timespec *answer) {
    // Only in a dialogue can a case wait, so its age stands in for its CPU time.
    uint64_t age = nanoseconds() - state->start_nanoseconds + state->prefix.nanoseconds;
    struct timespec now = {age / 1000000000, age % 1000000000};
    bool is_cpu = id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
    decline_unless(is_cpu || (id >= 0 && !KERNEL(clock_gettime, id, &now, 0, 0)));
    *answer = now;
    return 0;
}

static long read_random(char *answer, size_t size, int flags) {
    char bytes[2560];  // Python seeds its generator with 2,496
    decline_unless(size <= sizeof bytes && KERNEL(getrandom, bytes, size, flags, 0) == (long)size);
    memcpy(answer, bytes, size);
    return size;
}

// `qsort` asks how much memory there is.
static long read_system_info(struct sysinfo *answer) {
    struct sysinfo info;
    decline_unless(!KERNEL(sysinfo, &info, 0, 0, 0));
    *answer = info;
    return 0;
}

static long write_parts(int fd, const struct iovec *parts, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) total += write_file(fd, parts[i].iov_base, parts[i].iov_len);
    return total;
}

// `ioctl`, as used to ask whether a stream is a terminal and how much is left to read.
static long control_file(int fd, unsigned request, int *answer) {
    find_open_file(fd);
    if (request == TCGETS) return -ENOTTY;
    if (request == FIOCLEX) return 0;
    decline_unless(request == FIONREAD);
    *answer = unread_bytes(fd);
    return 0;
}

// `fcntl`, as used to ask how a file was opened.
static long describe_file(int fd, int command) {
    struct open_file *handle = find_open_file(fd);
    decline_unless(command == F_GETFL || command == F_GETFD);
    if (command == F_GETFD) return handle->flags & O_CLOEXEC ? FD_CLOEXEC : 0;
    return handle->flags & (O_ACCMODE | O_APPEND);
}

// Rust programs and many interactors ignore SIGPIPE, which no write here ever raises.
static long set_signal_action(int number, const void *action, struct signal_action *earlier) {
    decline_unless(number == SIGPIPE && action);
    if (earlier) *earlier = (struct signal_action){0};
    return 0;
}

// Whether a call has the same effect and the same result in every case, and prints nothing.
static bool is_independent_of_case(long number) {
    switch (number) {
        case SYS_brk:
        case SYS_close:
        case SYS_dup2:
        case SYS_dup3:
        case SYS_futex:
        case SYS_mmap:
        case SYS_mremap:
        case SYS_munmap:
        case SYS_open:
        case SYS_openat:
        case SYS_rt_sigaction: return true;
        default: return false;
    }
}

static long answer_call(long number, long a, long b, long c, long d) {
    switch (number) {
        case SYS_read: return read_file(a, (char *)b, c);
        case SYS_write: return write_file(a, (char *)b, c);
        case SYS_writev: return write_parts(a, (struct iovec *)b, c);
        case SYS_lseek: return seek_file(a, b, c);
        case SYS_ioctl: return control_file(a, b, (int *)c);
        case SYS_close: return close_file(a);
        case SYS_dup2:
        case SYS_dup3: return duplicate_file(a, b);
        case SYS_fstat: return stat_file(a, (struct stat *)b);
        case SYS_newfstatat:
            decline_unless((d & AT_EMPTY_PATH) && !*(char *)b);
            return stat_file(a, (struct stat *)c);
        case SYS_open: return open_file((char *)a, b);
        case SYS_openat:
            decline_unless((int)a == AT_FDCWD);
            return open_file((char *)b, c);
        case SYS_brk: return move_break((char *)a);
        case SYS_mmap: return map_memory(b, c, d);
        case SYS_munmap: return unmap_memory((char *)a, b);
        // `realloc` then copies the block.
        case SYS_mremap: return -ENOMEM;
        case SYS_madvise:
            // numpy asks for huge pages, which changes only the speed.
            decline_unless(c == MADV_HUGEPAGE);
            return 0;
        case SYS_fcntl: return describe_file(a, b);
        case SYS_rt_sigaction: return set_signal_action(a, (void *)b, (struct signal_action *)c);
        case SYS_clock_gettime: return read_clock(a, (struct timespec *)b);
        case SYS_getrandom: return read_random((char *)a, b, c);
        case SYS_sysinfo: return read_system_info((struct sysinfo *)a);
        case SYS_futex:
            // With one thread there is nobody to wake.
            decline_unless((b & FUTEX_CMD_MASK) == FUTEX_WAKE);
            return 0;
        case SYS_exit_group: end_case(a & 255);
        default: end_case(DECLINED);
    }
}

// Returns what the kernel would: the result, or a negated `errno`.
static long emulate(long number, long a, long b, long c, long d) {
    decline_unless(!state->prefix.is_running || is_independent_of_case(number));
    state->call_count++;
    state->open_call = number;
    long result = answer_call(number, a, b, c, d);
    state->open_call = NO_CALL;
    return result;
}
