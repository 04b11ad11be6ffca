// The system calls by which a case gets memory. The heap grows up from the start of one region, and
// mappings grow down from its end.
//
// A native program crashes where a process would: on memory that it has not asked for yet, or that
// it has unmapped, as `free` does with a large block. An interpreter is trusted not to use either.

static void forbid(char *start, char *end) {
    or_quit(KERNEL(mprotect, start, end - start, PROT_NONE, 0), "cannot protect the heap");
}

// Undoes `forbid` for a part of one region.
static void allow(char *start, char *end) {
    struct region *region = region_of(start);
    while (start < end) {
        const bool *flags = region->is_dirty + (start - region->start) / PAGE;
        size_t page_count = (end - start) / PAGE;
        const bool *other = memchr(flags, !*flags, page_count);
        size_t size = (other ? (size_t)(other - flags) : page_count) * PAGE;
        int protection = *flags ? PROT_READ | PROT_WRITE : region->clean_protection;
        if (protection != PROT_NONE)
            or_quit(KERNEL(mprotect, start, size, protection, 0), "cannot protect the heap");
        start += size;
    }
}

static void open_heap(void) {
    pages->current_break = pages->first_break;
    pages->lowest_mapping = pages->growth->end;
    pages->unmapped_count = pages->unmapped_in_snapshot;
    // Pages that earlier cases made dirty are writable, though this one has not asked for them.
    pages->is_growth_forbidden = !IS_INTERPRETER && pages->has_dirty_growth;
    if (pages->is_growth_forbidden) forbid(pages->growth->start, pages->growth->end);
    for (int i = 0; i < pages->unmapped_count; i++)
        forbid(pages->unmapped[i].start, pages->unmapped[i].end);
}

// Lets the server restore all dirty pages.
static void close_heap(void) {
    if (pages->is_growth_forbidden) allow(pages->growth->start, pages->growth->end);
    for (int i = 0; i < pages->unmapped_count; i++)
        allow(pages->unmapped[i].start, pages->unmapped[i].end);
}

// The `brk` system call. Memory given back would have to be zeroed, so that fails, and libc keeps it.
static long move_break(char *wanted) {
    if (wanted > pages->current_break) {
        decline_unless(wanted <= pages->lowest_mapping);
        if (pages->is_growth_forbidden)
            allow(round_up_to_page(pages->current_break), round_up_to_page(wanted));
        pages->current_break = wanted;
    }
    return (long)pages->current_break;
}

// The `mmap` system call.
static long map_memory(size_t size, int protection, int flags) {
    decline_unless(protection == (PROT_READ | PROT_WRITE));
    decline_unless((flags & ~MAP_NORESERVE) == (MAP_PRIVATE | MAP_ANONYMOUS));
    char *end = pages->lowest_mapping;
    size_t room = end - round_up_to_page(pages->current_break);
    decline_unless(size > 0 && size <= room);
    pages->lowest_mapping -= (size + PAGE - 1) / PAGE * PAGE;
    if (pages->is_growth_forbidden) allow(pages->lowest_mapping, end);
    return (long)pages->lowest_mapping;
}

// Only a small last mapping is used again, as CPython maps and unmaps one whenever a call crosses the
// end of its stack of frames.
static void unmap_for_interpreter(char *start, char *end) {
    enum { MAX_REUSED_BYTES = 64 << 10 };
    if (start == pages->lowest_mapping && end - start <= MAX_REUSED_BYTES) {
        memset(start, 0, end - start);
        pages->lowest_mapping = end;
    }
}

// The `munmap` system call. The memory stays where it is.
static long unmap_memory(char *start, size_t size) {
    struct region *region = region_of(start);
    decline_unless(region && start == round_up_to_page(start));
    char *end = round_up_to_page(start + size);
    if (IS_INTERPRETER) {
        unmap_for_interpreter(start, end);
        return 0;
    }
    decline_unless(start < end && end <= region->end && pages->unmapped_count < MAX_UNMAPPED);
    pages->unmapped[pages->unmapped_count++] = (struct range){start, end};
    forbid(start, end);
    return 0;
}

// Adds a part of `whole` as a region, which takes over the flags of its pages.
static struct region *add_part(const struct region *whole, char *start, char *end, int protection) {
    add_region(start, end, protection);
    struct region *part = &pages->regions[pages->region_count - 1];
    size_t first_page = (start - whole->start) / PAGE;
    part->is_dirty = whole->is_dirty + first_page;
    part->was_ever_dirty = whole->was_ever_dirty + first_page;
    return part;
}

// Makes the memory that the program has got so far a part of the snapshot.
static void keep_grown_heap(void) {
    struct region whole = *pages->growth;
    char *heap_end = round_up_to_page(pages->current_break);
    // It is the last region. Three take its place: the heap, the room that is left, and the mappings.
    pages->region_count--;
    add_part(&whole, whole.start, heap_end, PROT_READ);
    pages->growth = add_part(&whole, heap_end, pages->lowest_mapping, PROT_NONE);
    add_part(&whole, pages->lowest_mapping, whole.end, PROT_READ);
    pages->first_break = pages->current_break;
    pages->unmapped_in_snapshot = pages->unmapped_count;
}
