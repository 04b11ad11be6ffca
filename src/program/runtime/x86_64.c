// All that the snapshot needs of the processor.
#include <ucontext.h>

// Only system calls made between `duipai_syscall` and `duipai_trusted_end` reach the kernel.
long duipai_syscall(long number, long a, long b, long c, long d);
void duipai_sigreturn(void);
extern char duipai_trusted_end[];

// A context is a stack pointer, with the registers that a call must preserve pushed above it. This
// saves the running context in `*from`, and continues the context `to`.
void duipai_switch(void **from, void *to);

__asm__(
    ".pushsection .text\n"
    "duipai_syscall:\n"
    "    mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10\n"
    "    syscall\n"
    "    ret\n"
    "duipai_sigreturn:\n"
    "    mov $15, %eax\n"  // rt_sigreturn
    "    syscall\n"
    "    ud2\n"
    "duipai_trusted_end:\n"
    "duipai_switch:\n"
    "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "    mov %rsp, (%rdi)\n"
    "    mov %rsi, %rsp\n"
    "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "    ret\n"
    ".popsection\n");

// A system call that is not trapped. It returns the result, or a negated `errno`.
#define KERNEL(name, a, b, c, d) \
    duipai_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d))

// A system call as the program would make it. Unlike libc's, it works before libc is set up.
static inline long ordinary_syscall(long number, long a, long b, long c) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
}

// Makes a context that calls `entry` on the given stack.
static void *new_context(char *stack, size_t size, void (*entry)(void)) {
    // Six registers, the address to return to, and a slot that aligns the stack as a call does.
    void **context = (void **)(stack + size - 8 * sizeof(void *));
    context[6] = entry;
    return context;
}

// The rounding modes and exception flags.
struct floating_point {
    uint32_t mxcsr;
    uint16_t x87_control;
};

static const struct floating_point INITIAL_FLOATING_POINT = {0x1f80, 0x37f};

static inline void get_floating_point(struct floating_point *modes) {
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(modes->mxcsr), "=m"(modes->x87_control));
}

static void set_floating_point(const struct floating_point *modes) {
    __asm__ volatile("fninit; ldmxcsr %0; fldcw %1" : : "m"(modes->mxcsr), "m"(modes->x87_control));
}

// Answers the system call that raised SIGSYS.
static void answer_trapped_syscall(ucontext_t *context, long number,
                                   long (*emulate)(long, long, long, long, long)) {
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RAX] = emulate(number, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                                 registers[REG_R10]);
}

// The kernel's `struct sigaction`, which is not libc's.
struct signal_action {
    void (*handler)(int, siginfo_t *, void *);
    uint64_t flags;
    void (*restorer)(void);
    uint64_t blocked_signals;
};

// Returns 0, or a negated `errno`. libc's `sigaction` is no use here, as it would return
// from the handler through an untrusted system call.
static long install_handler(int number, void (*handler)(int, siginfo_t *, void *)) {
    enum { HAS_RESTORER = 0x04000000 };
    // No signal is ever blocked, so a handler may be left without returning.
    uint64_t flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART | HAS_RESTORER;
    struct signal_action action = {handler, flags, duipai_sigreturn, 0};
    return KERNEL(rt_sigaction, number, &action, NULL, sizeof action.blocked_signals);
}
