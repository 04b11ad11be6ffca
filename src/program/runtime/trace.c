// Linked into the traced build of a program, which the compiler has given a call to us in every
// basic block and before every comparison of integers. At exit it writes what it saw to a file,
// whose format evaluation/trace.rs describes.
//
// The tables are ordinary globals, so every executor starts each case with them empty.
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#define TRACE_FILE "duipai.trace"
// Only Windows has files of text.
#ifndef O_BINARY
#define O_BINARY 0
#endif

// These are tuned by hand and not critical. Edges or comparisons that share a slot count as one.
enum {
    EDGE_BITS = 12,
    COMPARISON_BITS = 9,
    // The program is stopped here, after some tens of milliseconds. Unlike a time limit, this
    // stops it at the same point on every run.
    MAX_BLOCKS = 10000000,
    MAX_SWITCH_CASES = 16,
    // A frame further than this from the first one is on the stack of another thread.
    MAX_STACK_BYTES = 1 << 30,
};
enum { EDGE_SLOTS = 1 << EDGE_BITS, COMPARISON_SLOTS = 1 << COMPARISON_BITS };
enum { HEADER_WORDS = 4, WORDS_PER_EDGE = 2, WORDS_PER_COMPARISON = 3 };

// The two nearest operands that differed at one place. A distance of 0 means none so far.
struct comparison {
    int64_t left, right;
    uint64_t distance;
};

static uint64_t blocks;
static uint32_t previous_block;
static uintptr_t first_frame, deepest;
static uint32_t edge_counts[EDGE_SLOTS];
static struct comparison comparisons[COMPARISON_SLOTS];
// The slots in use, so that a short run need not read both tables whole.
static uint16_t used_edges[EDGE_SLOTS], used_comparisons[COMPARISON_SLOTS];
static unsigned used_edge_count, used_comparison_count;

// Spreads places in the code evenly over 32 bits, wherever the program is loaded.
static uint32_t hash_of(const void *place) {
    return (uint32_t)((uintptr_t)place - (uintptr_t)&hash_of) * 0x9e3779b1u;
}

static void write_trace(bool is_cut_short) {
    static uint64_t words[HEADER_WORDS + WORDS_PER_EDGE * EDGE_SLOTS +
                          WORDS_PER_COMPARISON * COMPARISON_SLOTS];
    // Threads may have raced past the end of a list.
    unsigned edges = used_edge_count < EDGE_SLOTS ? used_edge_count : EDGE_SLOTS;
    uint64_t *next = words;
    *next++ = blocks;
    *next++ = deepest;
    *next++ = is_cut_short;
    *next++ = edges;
    for (unsigned i = 0; i < edges; i++) {
        *next++ = used_edges[i];
        *next++ = edge_counts[used_edges[i]];
    }
    for (unsigned i = 0; i < used_comparison_count && i < COMPARISON_SLOTS; i++) {
        *next++ = used_comparisons[i];
        *next++ = comparisons[used_comparisons[i]].left;
        *next++ = comparisons[used_comparisons[i]].right;
    }
    // If this fails, the case only goes without a trace.
    int file = open(TRACE_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, 0600);
    if (file < 0) return;
    // The process is about to end, which closes the file.
    ssize_t ignored = write(file, words, (next - words) * sizeof *words);
    (void)ignored;
}

__attribute__((destructor)) static void finish(void) { write_trace(false); }

void __sanitizer_cov_trace_pc(void) {
    uint32_t block = hash_of(__builtin_return_address(0)) >> (32 - EDGE_BITS);
    // The shift tells an edge from its reverse, and one block's loop from another's.
    uint32_t edge = block ^ (previous_block >> 1);
    previous_block = block;
    if (edge_counts[edge]++ == 0) used_edges[used_edge_count++ % EDGE_SLOTS] = edge;

    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (!first_frame) first_frame = frame;
    uintptr_t depth = first_frame - frame;
    if (depth > deepest && depth < MAX_STACK_BYTES) deepest = depth;

    if (++blocks >= MAX_BLOCKS) {
        write_trace(true);
        _exit(0);
    }
}

static void note_comparison(const char *place, int64_t left, int64_t right) {
    uint32_t slot = hash_of(place) >> (32 - COMPARISON_BITS);
    struct comparison *known = &comparisons[slot];
    uint64_t distance = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    if (distance == 0 || (known->distance && known->distance <= distance)) return;
    if (!known->distance) used_comparisons[used_comparison_count++ % COMPARISON_SLOTS] = slot;
    *known = (struct comparison){left, right, distance};
}

// The operands are declared as signed, since contest programs' integers mostly are.
#define COMPARE(name, type)                                        \
    void __sanitizer_cov_trace_##name(type left, type right) {     \
        note_comparison(__builtin_return_address(0), left, right); \
    }
COMPARE(cmp1, int8_t)
COMPARE(cmp2, int16_t)
COMPARE(cmp4, int32_t)
COMPARE(cmp8, int64_t)
COMPARE(const_cmp1, int8_t)
COMPARE(const_cmp2, int16_t)
COMPARE(const_cmp4, int32_t)
COMPARE(const_cmp8, int64_t)

// GCC reports comparisons of floating-point numbers too, which are of no use to an edit of integers.
void __sanitizer_cov_trace_cmpf(void) {}
void __sanitizer_cov_trace_cmpd(void) {}

// `cases` holds how many there are, their width in bits, and then each value.
void __sanitizer_cov_trace_switch(int64_t value, const int64_t *cases) {
    const char *place = __builtin_return_address(0);
    for (int i = 0; i < cases[0] && i < MAX_SWITCH_CASES; i++)
        note_comparison(place + i, value, cases[2 + i]);
}
