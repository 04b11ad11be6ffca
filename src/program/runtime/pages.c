// Puts the program's memory back as it was in the snapshot.
//
// A page starts clean, and is write-protected. The first write faults; we save the page and make it
// dirty, that is writable. After each case every dirty page is restored, and stays dirty. So a
// clean page always holds the snapshot, and a program that keeps to the same pages faults no more.
#include <fcntl.h>

static struct pages *const pages = &state->pages;

static char *round_up_to_page(const char *address) {
    return (char *)(((uintptr_t)address + PAGE - 1) / PAGE * PAGE);
}

static void add_region(char *start, char *end, int clean_protection) {
    if (pages->region_count == MAX_REGIONS) quit("the program has too many writable mappings");
    pages->regions[pages->region_count++] =
        (struct region){.start = start, .end = end, .clean_protection = clean_protection};
}

// Adds every private writable mapping, except our own state.
static void find_regions(void) {
    // Nothing is saved yet, so that buffer can hold the list. Its lines start "400000-452000 rw-p".
    char *text = pages->saved;
    char *text_end = text;
    long maps = KERNEL(open, "/proc/self/maps", O_RDONLY, 0, 0);
    or_quit(maps, "cannot open /proc/self/maps");
    for (;;) {
        long count = or_quit(KERNEL(read, maps, text_end, PAGE, 0), "cannot read /proc/self/maps");
        if (count == 0) break;
        text_end += count;
    }
    KERNEL(close, maps, 0, 0, 0);

    for (char *line = text; line < text_end; line = strchr(line, '\n') + 1) {
        char *rest;
        char *start = (char *)strtoul(line, &rest, 16);
        char *end = (char *)strtoul(rest + 1, &rest, 16);
        const char *permissions = rest + 1;
        bool is_private_and_writable = permissions[1] == 'w' && permissions[3] == 'p';
        if (!is_private_and_writable || start == (char *)state) continue;
        bool is_executable = permissions[2] == 'x';
        // PyPy keeps the code that it compiles in such memory.
        if (is_executable && !IS_INTERPRETER)
            quit("the program has memory that is both writable and executable");
        add_region(start, end, is_executable ? PROT_READ | PROT_EXEC : PROT_READ);
    }
}

// Makes room for a case to use `budget` bytes of stack or heap, and finds all that it can write.
static void track_pages(size_t budget) {
    pages->budget = budget;
    // Reading far down the stack makes the kernel extend it.
    (void)*((volatile char *)__builtin_frame_address(0) - budget);
    find_regions();

    // The heap is grown now, without libc knowing. Until libc asks for the new part, even a read of
    // it must fault, as it would in a fresh process.
    pages->first_break = (char *)KERNEL(brk, 0, 0, 0, 0);
    char *heap_growth = round_up_to_page(pages->first_break);
    char *last_break = heap_growth + budget;
    if ((char *)KERNEL(brk, last_break, 0, 0, 0) != last_break) quit("cannot grow the heap");
    add_region(heap_growth, last_break, PROT_NONE);
    pages->growth = &pages->regions[pages->region_count - 1];

    for (int i = 0; i < pages->region_count; i++) {
        struct region *region = &pages->regions[i];
        size_t page_count = (region->end - region->start) / PAGE;
        region->is_dirty = reserve(NULL, 2 * page_count);
        region->was_ever_dirty = region->is_dirty + page_count;
    }
}

// Makes every page clean. The dirty ones must hold the snapshot when this is called.
static void protect_all_pages(void) {
    for (int i = 0; i < pages->region_count; i++) {
        struct region *region = &pages->regions[i];
        size_t size = region->end - region->start;
        or_quit(KERNEL(mprotect, region->start, size, region->clean_protection, 0),
                "cannot write-protect the program's memory");
        memset(region->is_dirty, false, size / PAGE);
    }
    pages->span_count = 0;
    pages->has_dirty_growth = false;
    pages->dirty_bytes = 0;
    pages->saved_bytes = 0;
    pages->case_count = 0;
    pages->restored_pages = 0;
}

// How many pages to make dirty from `index` on, going up (`step` 1) or down (-1). A long run of
// dirty pages behind a fault means that the program is sweeping through memory. Taking more pages
// ahead of the fault, in proportion to that run, saves most of the faults to come.
static long pages_to_take(const bool *is_dirty, long page_count, long index, long step) {
    // Tuned by hand; not critical. Runs of under 16 pages take nothing ahead.
    enum { LONGEST_COUNTED_RUN = 2048, PAGES_BEHIND_PER_PAGE_AHEAD = 4, PAGES_HELD_BACK = 2 };
    long behind = 0;
    for (long at = index - step; at >= 0 && at < page_count && is_dirty[at]; at -= step) {
        if (++behind == LONGEST_COUNTED_RUN) break;
    }
    long wanted = behind / PAGES_BEHIND_PER_PAGE_AHEAD - PAGES_HELD_BACK;
    long taken = 1;
    for (long at = index + step; at >= 0 && at < page_count && !is_dirty[at]; at += step) {
        if (taken >= wanted) break;
        taken++;
    }
    return taken;
}

// If the first byte is zero and each byte equals the next, all are zero.
static bool is_all_zeros(const char *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Saves `count` clean pages from `first` on, and lets the program write to them.
static bool make_dirty(struct region *region, long first, long count) {
    struct span span = {.start = region->start + first * PAGE, .size = count * PAGE, .saved = NULL};
    if (pages->span_count == MAX_SPANS) return false;
    if (pages->dirty_bytes + span.size > pages->budget) return false;
    int protection = region->clean_protection | PROT_READ | PROT_WRITE;
    if (KERNEL(mprotect, span.start, span.size, protection, 0)) return false;

    if (region != pages->growth && !is_all_zeros(span.start, span.size)) {
        span.saved = memcpy(pages->saved + pages->saved_bytes, span.start, span.size);
        pages->saved_bytes += span.size;
    }
    for (long index = first; index < first + count; index++) {
        if (!region->was_ever_dirty[index]) pages->resident_bytes += PAGE;
        region->was_ever_dirty[index] = true;
        region->is_dirty[index] = true;
    }
    if (region == pages->growth) pages->has_dirty_growth = true;
    pages->spans[pages->span_count++] = span;
    pages->dirty_bytes += span.size;
    return true;
}

// NULL if the program has no writable memory there.
static struct region *region_of(const char *address) {
    for (int i = 0; i < pages->region_count; i++) {
        struct region *region = &pages->regions[i];
        if (address >= region->start && address < region->end) return region;
    }
    return NULL;
}

// False if the fault is a bug of the program's, or if the case uses too much memory.
static bool handle_page_fault(char *address) {
    struct region *region = region_of(address);
    if (!region) return false;
    bool is_in_heap = region == pages->growth && address < pages->lowest_mapping;
    char *end = is_in_heap ? round_up_to_page(pages->current_break) : region->end;
    if (address >= end) return false;
    for (int i = 0; i < pages->unmapped_count; i++) {
        if (address >= pages->unmapped[i].start && address < pages->unmapped[i].end) return false;
    }

    long index = (address - region->start) / PAGE;
    long page_count = (end - region->start) / PAGE;
    if (region->is_dirty[index]) return false;
    // Both of these count the page that faulted.
    long up = pages_to_take(region->is_dirty, page_count, index, 1);
    long down = pages_to_take(region->is_dirty, page_count, index, -1);
    return make_dirty(region, index - (down - 1), up + down - 1);
}

// Dirty pages that later cases no longer write are restored for nothing, but protecting everything
// again makes the other pages fault again. This weighs the two, in units of one page restored.
static bool should_protect_again(void) {
    // All four are tuned by hand; not critical.
    enum {
        FEW_PAGES = 64,           // so few are not worth the trouble
        COST_OF_FAULT = 64,       // of the signal and the `mprotect`
        COST_OF_SAVING_PAGE = 2,  // of checking it for zeros and copying it
        RESTORING_PER_RETRY = 8,  // try a new start once restoring has cost this many times more
    };
    uint64_t dirty_pages = pages->dirty_bytes / PAGE;
    if (dirty_pages <= FEW_PAGES) return false;
    uint64_t dirtying_cost = pages->span_count * COST_OF_FAULT + dirty_pages * COST_OF_SAVING_PAGE;
    uint64_t total_cost = pages->restored_pages + dirtying_cost;
    // The next restore would cost more than the average case has since the last new start.
    bool is_above_average = dirty_pages * pages->case_count > total_cost;
    return is_above_average || pages->restored_pages > RESTORING_PER_RETRY * dirtying_cost;
}

static void restore_spans(void) {
    for (struct span *span = pages->spans; span < pages->spans + pages->span_count; span++) {
        if (span->saved)
            memcpy(span->start, span->saved, span->size);
        else
            memset(span->start, 0, span->size);
    }
}

static void restore_pages(void) {
    restore_spans();
    pages->case_count++;
    pages->restored_pages += pages->dirty_bytes / PAGE;
    if (state->status == DECLINED || should_protect_again()) protect_all_pages();
}
