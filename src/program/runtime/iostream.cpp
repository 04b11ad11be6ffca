// The part of the runtime for C++ programs.
#include <iostream>

// Sets up cin and cout before the server starts, so that no case has to.
static struct Streams : std::ios_base::Init {
    // The first use fills a table of the locale.
    Streams() { std::cout.widen(' '); }
} streams __attribute__((init_priority(101)));

extern "C" {
void duipai_set_heap_filling(bool is_on);
bool __real__ZNSt8ios_base15sync_with_stdioEb(bool sync);

// `sync_with_stdio(false)` allocates 120 KB of buffers. filling.c says why they are not filled.
bool __wrap__ZNSt8ios_base15sync_with_stdioEb(bool sync) {
    duipai_set_heap_filling(false);
    bool previous = __real__ZNSt8ios_base15sync_with_stdioEb(sync);
    duipai_set_heap_filling(true);
    return previous;
}
}
