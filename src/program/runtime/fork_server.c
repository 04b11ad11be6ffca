// The fork server: a copy of this process for every case. duipai prepares the standard streams
// and the folder, which each copy inherits, and watches the limits. python_server.py has its twin.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#ifdef __linux__
#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#endif

#ifdef __APPLE__
enum { PEAK_UNITS_PER_KIBIBYTE = 1024 };
#else
enum { PEAK_UNITS_PER_KIBIBYTE = 1 };
#endif

// Makes orphans our children, so that we notice them. Only Linux can, and not under qemu.
static bool adopt_orphans(void) {
#ifdef __linux__
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
#else
    return false;
#endif
}

// `witness` is -1 if we adopt orphans. Otherwise it is a pipe that the case and its descendants hold open.
static bool has_left_processes(int witness) {
    // This call fails only if we have no child at all.
    if (witness < 0) return wait4(-1, NULL, WNOHANG, NULL) != -1;
    char byte;
    fcntl(witness, F_SETFL, O_NONBLOCK);
    bool is_held = KERNEL(read, witness, &byte, 1, 0) != 0;
    KERNEL(close, witness, 0, 0, 0);
    return is_held;
}

static uint64_t microseconds(struct timeval time) {
    return time.tv_sec * 1000000ull + time.tv_usec;
}

static void wait_and_report(pid_t child, int channel, int witness) {
    int status;
    struct rusage used;
    long result;
    do {
        result = result_or_error(wait4(child, &status, 0, &used));
    } while (result == -EINTR);
    or_quit(result, "cannot wait for a case");
    uint64_t report[FORK_REPORT_WORDS] = {
        [FORK_WAIT_STATUS] = status,
        [FORK_CPU_MICROSECONDS] = microseconds(used.ru_utime) + microseconds(used.ru_stime),
        [FORK_PEAK_KIBIBYTES] = used.ru_maxrss / PEAK_UNITS_PER_KIBIBYTE,
        [FORK_HAS_LEFT_PROCESSES] = has_left_processes(witness),
    };
    reply(channel, report, sizeof report);
}

#ifdef SNAPSHOT
// Each fork would fault our code in from its file again, which is a third of a small case. So we
// swap the code for a copy in a huge page, which a fork inherits. The static link leaves the room.
// This only saves time, so it does nothing if the layout is not as expected or a call fails.
static void move_code_to_huge_page(void) {
    const size_t huge_page = 2 << 20;
    const Elf64_Phdr *code = (void *)getauxval(AT_PHDR);
    const Elf64_Phdr *data = code + 1;
    bool is_code_then_data =
        code->p_type == PT_LOAD && data->p_type == PT_LOAD && (data->p_flags & PF_W);
    bool has_page_to_itself = code->p_vaddr % huge_page == 0 && code->p_memsz <= huge_page &&
                              data->p_vaddr >= code->p_vaddr + huge_page;
    if (!is_code_then_data || !has_page_to_itself) return;

    // Twice the size is sure to hold one aligned huge page.
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    char *room = mmap(NULL, 2 * huge_page, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (room == MAP_FAILED) return;
    char *copy = (char *)(((uintptr_t)room + huge_page - 1) / huge_page * huge_page);
    char *original = (char *)code->p_vaddr;
    madvise(copy, huge_page, MADV_HUGEPAGE);
    memcpy(copy, original, code->p_memsz);
    if (mprotect(copy, huge_page, PROT_READ | PROT_EXEC) == 0)
        mremap(copy, huge_page, huge_page, MREMAP_MAYMOVE | MREMAP_FIXED, original);
}
#endif

// Returns in each copy.
static void serve_forks(int channel) {
    bool adopts_orphans = adopt_orphans();
#ifdef SNAPSHOT
    move_code_to_huge_page();
#endif
    say_ready(channel);
    for (;;) {
        uint64_t size;
        receive(channel, &size, sizeof size);
        check_argument_size(size);
        receive(channel, argument_text, size);
        check_argument_text(argument_text, size);
        int witness[2] = {-1, -1};
        if (!adopts_orphans && pipe(witness)) quit_with_error("cannot make a pipe", errno);
        pid_t child = fork();
        if (child < 0) quit_with_error("cannot fork", errno);
        if (child == 0) {
            KERNEL(close, channel, 0, 0, 0);
            set_arguments(size);
            return;
        }
        if (!adopts_orphans) KERNEL(close, witness[1], 0, 0, 0);
        wait_and_report(child, channel, witness[0]);
    }
}
