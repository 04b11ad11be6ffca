// Turns the filling of heap blocks off and on.
//
// With MALLOC_PERTURB_ set, libc fills every block with a pattern. For the C++ library's own large
// blocks that would cost more than a small case does, and could show no bug of the user's.
#ifdef __linux__
#include <malloc.h>
#endif

static int filling_byte;

static inline void read_filling_byte(void) {
    const char *setting = getenv("MALLOC_PERTURB_");
    filling_byte = setting ? atoi(setting) : 0;
}

// iostream.cpp calls this too.
void duipai_set_heap_filling(bool is_on) {
#ifdef M_PERTURB
    if (filling_byte) mallopt(M_PERTURB, is_on ? filling_byte : 0);
#else
    (void)is_on;
#endif
}

// By link order this runs after the user's constructors and before the library's, one of which
// sets 72 KB aside for exceptions. `main` turns filling on again.
__attribute__((constructor)) static void pause_filling(void) { duipai_set_heap_filling(false); }
