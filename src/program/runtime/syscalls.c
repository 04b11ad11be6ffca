// The system calls of a case. None reaches the kernel with an effect that would outlast the case.
//
// The kernel turns each call into SIGSYS, which is sound but slow. So the linker also sends libc's
// usual calls straight here. A libc that names them otherwise only loses that speed.
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>

// The kernel cannot write to a write-protected page. So in the next three functions it answers into
// a buffer on our stack, and our copy to the program's memory faults as any other write does.

static long read_clock(clockid_t id, struct timespec *answer) {
    // A case has not waited for anything, so its age stands in for its CPU time.
    uint64_t age = nanoseconds() - state->start_nanoseconds;
    struct timespec now = {age / 1000000000, age % 1000000000};
    bool is_cpu = id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
    decline_unless(is_cpu || (id >= 0 && !KERNEL(clock_gettime, id, &now, 0, 0)));
    *answer = now;
    return 0;
}

static long read_random(char *answer, size_t size, int flags) {
    char bytes[256];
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
    decline_unless(request == FIONREAD);
    *answer = unread_bytes(fd);
    return 0;
}

// Returns what the kernel would: the result, or a negated `errno`.
static long emulate(long number, long a, long b, long c, long d) {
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

// False in a fork server. If the program overwrites it, its calls are merely trapped instead.
static bool is_snapshot;

// Stands in for one of libc's functions, and so reports an error as libc does.
static long wrapped_syscall(long number, long a, long b, long c) {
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
