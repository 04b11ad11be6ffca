// Moves the snapshot from the start of the program to its first use of its input.
//
// The *prefix* is what a program does until then, such as filling a sieve. It ends at the first
// call that could make one case differ from another: a read, a write or a look at a clock. The
// prefix is run twice, and skipped from then on only if both runs leave the same memory. That
// rules out what no call shows, such as a seed from the processor's counter of cycles.
//
// leftovers.c fills the registers and the stack with zeros for some inputs, and with a very positive
// word for the others. One run has each. The few bytes that still hold that word may differ between
// the runs, and each case gets those of the run with its own word.

static struct prefix *const prefix = &state->prefix;

// The prefix may run for about half a second. Tuned by hand; not critical.
enum { PREFIX_TICKS = 25 };

// If the prefix is running, this pauses the program. It then returns at the start of every case.
static inline void end_prefix(void) {
    if (!is_snapshot || !prefix->is_running) return;
    get_floating_point(&prefix->floating_point);
    leave_program(PAUSED, &prefix->context);
}

// The program gets its arguments before the prefix, and may open its files within it.
static bool has_only_stdin(void) {
    return state->argument_size == 0 && table->file_count == STDERR + 1;
}

static bool run_prefix(const char *input, uint64_t leftover_word) {
    load_case(&input);
    if (!has_only_stdin()) return false;
    prefix->leftover_word = leftover_word;
    prefix->is_running = true;
    run_program(&INITIAL_FLOATING_POINT, PREFIX_TICKS);
    prefix->is_running = false;
    return state->status == PAUSED;
}

static void copy_first_run(void) {
    char *copy = prefix->first_run;
    for (struct span *span = pages->spans; span < pages->spans + pages->span_count; span++)
        copy = mempcpy(copy, span->start, span->size);
}

// Whether memory is as after the first run, but for leftovers that lie near each other. It finds
// where those start and end, and leaves both NULL if there are none. The runs have the same spans.
static bool is_like_first_run(char **first, char **last) {
    const char *copy = prefix->first_run;
    for (struct span *span = pages->spans; span < pages->spans + pages->span_count; span++) {
        for (char *page = span->start; page < span->start + span->size; page += PAGE, copy += PAGE) {
            if (memcmp(page, copy, PAGE) == 0) continue;
            for (int at = 0; at < PAGE; at++) {
                if (page[at] == copy[at]) continue;
                if (page[at] != 0 || copy[at] != (char)VERY_POSITIVE) return false;
                if (!*first || page + at < *first) *first = page + at;
                if (page + at > *last) *last = page + at;
            }
        }
    }
    return *last - *first < MAX_LEFTOVER_BYTES && region_of(*first) == region_of(*last);
}

// Keeps the first run's bytes from `first` to `last`. Those in no span are the same in both runs.
static void keep_leftovers(char *first, char *last) {
    prefix->leftovers_start = first;
    prefix->leftovers_size = last - first + 1;
    memcpy(prefix->leftovers, first, prefix->leftovers_size);
    const char *copy = prefix->first_run;
    for (struct span *span = pages->spans; span < pages->spans + pages->span_count; span++) {
        char *from = span->start > first ? span->start : first;
        char *to = span->start + span->size <= last ? span->start + span->size : last + 1;
        if (from < to) memcpy(prefix->leftovers + (from - first), copy + (from - span->start), to - from);
        copy += span->size;
    }
}

// Makes the paused program the snapshot.
static void take_snapshot(uint64_t prefix_nanoseconds) {
    keep_grown_heap();
    state->program_context = prefix->context;
    prefix->table = *table;
    prefix->nanoseconds = prefix_nanoseconds;
    prefix->written_bytes = pages->dirty_bytes;
    prefix->is_skipped = true;
    pages->budget -= pages->dirty_bytes;
}

// `input` is the first case that the server is given.
static void try_to_skip_prefix(const char *input) {
    uint64_t started = nanoseconds();
    bool is_repeatable = run_prefix(input, VERY_POSITIVE);
    uint64_t took = nanoseconds() - started;
    char *first_leftover = NULL;
    char *last_leftover = NULL;
    if (is_repeatable) {
        int span_count = pages->span_count;
        void *context = prefix->context;
        copy_first_run();
        restore_spans();
        is_repeatable = run_prefix(input, 0) && pages->span_count == span_count &&
                        prefix->context == context &&
                        is_like_first_run(&first_leftover, &last_leftover);
    }
    if (is_repeatable && first_leftover) keep_leftovers(first_leftover, last_leftover);
    if (is_repeatable)
        take_snapshot(took);
    else
        restore_spans();
    KERNEL(madvise, prefix->first_run, sizeof prefix->first_run, MADV_DONTNEED, 0);
    protect_all_pages();
}

// Gives the loaded case what the prefix left outside the snapshot. False if it cannot go on from there.
static bool continue_prefix(void) {
    if (!has_only_stdin()) return false;
    struct file input = table->files[STDIN];
    *table = prefix->table;
    table->files[STDIN] = input;
    if (prefix->leftovers_size == 0 || word_for_input(input.bytes, input.size) == 0) return true;

    char *start = prefix->leftovers_start;
    struct region *region = region_of(start);
    long last = (start + prefix->leftovers_size - 1 - region->start) / PAGE;
    for (long index = (start - region->start) / PAGE; index <= last; index++) {
        if (!region->is_dirty[index] && !make_dirty(region, index, 1)) return false;
    }
    memcpy(start, prefix->leftovers, prefix->leftovers_size);
    return true;
}
