// Chooses what the uninitialised variables of a solution's plain build hold on a server.
//
// In a fresh process they hold what the dynamic linker and libc left in the registers and on the
// stack: zeros, or parts of addresses. A server's leftovers are others, and may be as lucky as the
// search build's pattern, which is a very negative number. So `main` is given zeros on half of the
// inputs, and very positive numbers on the rest. A program that reads them then differs from its
// search build, and a fresh process decides.

static const uint64_t VERY_POSITIVE = 0x7e7e7e7e7e7e7e7e;

// Puts `word` in the registers that a call preserves and in the next 4 KiB of stack, and then calls
// `function` with the first three arguments.
int duipai_call_with_leftovers(int argc, char **argv, char **environment, uint64_t word,
                               int (*function)(int, char **, char **));

__asm__(
    ".pushsection .text\n"
    "duipai_call_with_leftovers:\n"
    "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "    push %rdi\n"  // This also aligns the stack for the call.
    "    mov %rcx, %rax; lea -4096(%rsp), %rdi; mov $512, %ecx; rep stosq\n"
    "    mov %rax, %rbp; mov %rax, %rbx; mov %rax, %r12\n"
    "    mov %rax, %r13; mov %rax, %r14; mov %rax, %r15\n"
    "    mov (%rsp), %rdi\n"
    "    call *%r8\n"
    "    pop %rdi\n"
    "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "    ret\n"
    ".popsection\n");

enum { HASHED_INPUT_BYTES = 64 };

// It follows from the start of the input, and so is the same on every thread and either server.
static uint64_t word_for_input(const char *input, long size) {
    // FNV-1a, whose middle bits are the best mixed.
    uint32_t hash = 2166136261u;
    for (long at = 0; at < size && at < HASHED_INPUT_BYTES; at++)
        hash = (hash ^ (unsigned char)input[at]) * 16777619u;
    return hash >> 16 & 1 ? VERY_POSITIVE : 0;
}

static inline uint64_t leftover_word(void) {
    if (!is_snapshot) {
        char start[HASHED_INPUT_BYTES];
        return word_for_input(start, KERNEL(pread64, STDIN, start, sizeof start, 0));
    }
    if (state->prefix.is_running) return state->prefix.leftover_word;
    return word_for_input(table->files[STDIN].bytes, table->files[STDIN].size);
}
