// The fork server: a copy of this process for every case. duipai prepares the standard streams
// and the folder, which each copy inherits, and watches the limits. fork_server.py does the same.
#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

struct fork_report {
    uint64_t wait_status, cpu_microseconds, peak_kilobytes;
    uint64_t left_processes;  // if so, duipai kills them all and starts another server
};

static uint64_t microseconds(struct timeval time) {
    return time.tv_sec * 1000000ull + time.tv_usec;
}

static void report_on(pid_t child, int channel) {
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) != child) quit();
    struct fork_report report = {
        .wait_status = status,
        .cpu_microseconds = microseconds(used.ru_utime) + microseconds(used.ru_stime),
        .peak_kilobytes = used.ru_maxrss,
        .left_processes = wait4(-1, NULL, WNOHANG, NULL) != -1,
    };
    reply(channel, &report, sizeof report);
}

// Each fork would fault our code in from its file again, which is a third of a small case. So we
// swap the code for a copy in huge pages, which a fork inherits. The static link leaves the room.
static void keep_code_mapped(void) {
#ifdef SNAPSHOT
    const size_t huge = 2 << 20;
    const Elf64_Phdr *code = (void *)getauxval(AT_PHDR), *data = code + 1;
    char *start = (char *)code->p_vaddr;
    if (code->p_type != PT_LOAD || data->p_type != PT_LOAD || !(data->p_flags & PF_W) ||
        code->p_vaddr % huge || code->p_memsz > huge || data->p_vaddr < code->p_vaddr + huge)
        return;
    char *copy = mmap(NULL, 2 * huge, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return;
    copy += -(uintptr_t)copy % huge;
    madvise(copy, huge, MADV_HUGEPAGE);
    memcpy(copy, start, code->p_memsz);
    if (!mprotect(copy, huge, PROT_READ | PROT_EXEC))
        mremap(copy, huge, huge, MREMAP_MAYMOVE | MREMAP_FIXED, start);
#endif
}

// Returns in each copy.
static void serve_forks(int channel) {
    // Orphans become our children, so that we notice them.
    if (prctl(PR_SET_CHILD_SUBREAPER, 1)) quit();
    keep_code_mapped();
    greet(channel);
    for (;;) {
        uint64_t size;
        receive(channel, &size, sizeof size);
        receive(channel, argument_text, size);
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_close, channel);
            set_arguments(size);
            return;
        }
        report_on(child, channel);
    }
}
