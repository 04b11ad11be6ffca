// What the snapshot server remembers. It is not among the program's globals, where it would be
// restored with them and where an overrun could reach it, but far away at a fixed address.
#include <limits.h>
#include <sys/mman.h>
#include <time.h>

// A case that needs more than one of these bounds is declined. They are chosen to fit contest
// programs with room to spare, and are not critical.
enum {
    PAGE = 4096,
    MAX_REGIONS = 512,  // numpy alone brings dozens of libraries
    MAX_SPANS = 8192,
    MAX_UNMAPPED = 256,
    MAX_BUDGET = 128 << 20,  // bytes of memory that one case writes to
    MAX_FILES = 16,          // given and written, with the three standard streams
    MAX_WRITTEN_FILES = 6,   // with stdout and stderr
    MAX_NAME_BYTES = 200,
    MAX_DESCRIPTORS = 32,
    MAX_FILE_BYTES = 4 << 20,
    MAX_MESSAGE_BYTES = 16384,    // longer writes to a dialogue are split
    MAX_LEFTOVER_BYTES = 16384,  // from the first byte that holds a leftover to the last
};

_Static_assert(3 + MAX_GIVEN_FILES <= MAX_FILES, "the streams and the given files must fit");

// Added to the size of each file's buffer, so that their starts fall on different cache lines.
enum { CACHE_STAGGER_BYTES = 320 };

// A mapping that the program can write to. pages.c explains clean and dirty pages.
struct region {
    char *start, *end;
    int clean_protection;
    bool *is_dirty, *was_ever_dirty;  // one for each page
};

// Pages that became dirty in one fault.
struct span {
    char *start;
    size_t size;
    const char *saved;  // their contents in the snapshot, or NULL for zeros
};

struct range {
    char *start, *end;
};

struct pages {
    struct region regions[MAX_REGIONS];
    int region_count;
    // The end of the heap: in the snapshot, and as the case sees it.
    char *first_break, *current_break;
    // See heap.c.
    struct region *growth;
    char *lowest_mapping;
    bool is_growth_forbidden;
    int unmapped_count, unmapped_in_snapshot;
    struct range unmapped[MAX_UNMAPPED];
    size_t budget;          // the most that `dirty_bytes` may be
    size_t resident_bytes;  // of pages that have ever been dirty
    volatile bool is_handling_fault;

    // The rest is counted since all pages were last protected.
    int span_count;  // which is also the number of faults
    size_t dirty_bytes, saved_bytes;
    bool has_dirty_growth;
    uint64_t case_count, restored_pages;
    struct span spans[MAX_SPANS];
    _Alignas(PAGE) char saved[MAX_BUDGET];
};

struct file {
    const char *name;
    char *bytes;
    size_t size;
    bool is_writable;
};

struct open_file {
    struct file *file;
    size_t offset;
    int flags;
};

struct file_table {
    int file_count, written_count, open_count;
    struct file files[MAX_FILES];
    struct open_file open_files[MAX_DESCRIPTORS];
    struct open_file *descriptors[MAX_DESCRIPTORS];  // after `dup2`, two may point to the same
};

struct files {
    const char *input_names;  // points to the list at the start of the batch
    struct file_table table;
    char written_names[MAX_WRITTEN_FILES][MAX_NAME_BYTES];
    char written_contents[MAX_WRITTEN_FILES][MAX_FILE_BYTES + CACHE_STAGGER_BYTES];
};

struct message {
    uint64_t case_number;
    char bytes[MAX_MESSAGE_BYTES];
};

// See dialogue.c.
struct dialogue {
    int socket;  // 0 if there is no dialogue
    uint64_t case_number;
    bool has_other_ended;
    size_t received_size, read_size, unsent_size;
    struct message received, sent;
};

// See prefix.c.
struct prefix {
    bool was_tried, is_running, is_skipped;
    uint64_t leftover_word;
    // The program where the prefix ends, beside its memory.
    void *context;
    struct floating_point floating_point;
    struct file_table table;
    uint64_t nanoseconds, written_bytes;
    // The bytes that differ between the two leftover words, as they are with the very positive one.
    char *leftovers_start;
    size_t leftovers_size;
    char leftovers[MAX_LEFTOVER_BYTES];
    _Alignas(PAGE) char first_run[MAX_BUDGET];
};

struct state {
    int channel;
    const char *batch;
    char *results;
    // The saved stack pointers that `duipai_switch` goes between.
    void *server_context, *program_context;

    // The current case.
    const char *arguments;
    size_t argument_size;
    uint64_t start_nanoseconds, call_count;
    volatile long open_call;  // the number of the system call that is being answered, or `NO_CALL`
    volatile bool is_running;
    volatile int ticks_left;
    volatile int status;  // its exit code, `DECLINED` or `PAUSED`

    _Alignas(16) char server_stack[1 << 16], signal_stack[1 << 18];
    struct files files;
    struct dialogue dialogue;
    struct pages pages;
    struct prefix prefix;
};

// The status of a run that has come to the end of its prefix.
enum { PAUSED = DECLINED + 1 };

// On x86-64 Linux, executables, heaps, libraries and stacks are all far from this address.
static struct state *const state = (struct state *)0x300000000000;

// Leaves the program wherever it is, even in a signal handler, and continues the server. This may
// still fault on the program's stack, so it is the server that clears `is_running`.
static void leave_program(int status, void **context) {
    state->ticks_left = INT_MAX;
    state->status = status;
    duipai_switch(context, state->server_context);
}

__attribute__((noreturn)) static void end_case(int status) {
    void *abandoned;
    leave_program(status, &abandoned);
    __builtin_unreachable();
}

// Gives up on the case if we cannot do exactly what the kernel would.
static void decline_unless(bool can_emulate) {
    if (!can_emulate) end_case(DECLINED);
}

// Maps zeroed memory, which takes no space until it is written. `address` may be NULL for any.
static void *reserve(void *address, size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *memory = mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED) quit_with_error("cannot map memory for the snapshot", errno);
    if (address && memory != address) quit("the address for the snapshot's state is taken");
    return memory;
}

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

// These read and write the words and blobs of protocol.h, and move the cursor past them.

static uint64_t take_word(const char **cursor) {
    uint64_t word;
    memcpy(&word, *cursor, sizeof word);
    *cursor += sizeof word;
    return word;
}

static const char *take_blob(const char **cursor, size_t *size) {
    *size = take_word(cursor);
    const char *bytes = *cursor;
    *cursor += *size + 1;
    return bytes;
}

static void put_word(char **cursor, uint64_t word) {
    memcpy(*cursor, &word, sizeof word);
    *cursor += sizeof word;
}

static void put_blob(char **cursor, const char *bytes, size_t size) {
    put_word(cursor, size);
    memcpy(*cursor, bytes, size);
    *cursor += size + 1;
}
