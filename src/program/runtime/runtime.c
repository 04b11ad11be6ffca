// Linked into a user's program so that one process can serve many cases. See docs/executors.md.
//
// Unless duipai asks for a server, it does nothing. SNAPSHOT is defined for a static link.
enum { IS_INTERPRETER = 0 };

#include "common.c"
#include "fork_server.c"
#ifdef SNAPSHOT
#include "wrappers.c"
#endif

static bool sets_leftovers;

// Runs after libc and iostream are set up but before the user's constructors, which may already
// read input. A server returns from here once for every case.
__attribute__((constructor(102))) static void serve(void) {
    const char *setting = getenv(SERVER_VARIABLE);
    if (!setting) return;
    char *rest;
    int channel = strtol(setting, &rest, 10);
    unsetenv(SERVER_VARIABLE);
    sets_leftovers = getenv(LEFTOVERS_VARIABLE) != NULL;
    read_filling_byte();
#ifdef SNAPSHOT
    if (*rest) {
        serve_snapshots(setting);
        memcpy(argument_text, state->arguments, state->argument_size);
        set_arguments(state->argument_size);
        return;
    }
#endif
    serve_forks(channel);
}

#ifdef __APPLE__
#define __real_main main
#endif
int __real_main(int argc, char **argv, char **environment);

// Needs the linker's --wrap=main. Apple's linker has none, and is given this as the entry point.
int __wrap_main(int argc, char **argv, char **environment) {
    duipai_set_heap_filling(true);
    if (argument_count) {
        arguments[0] = argv[0];
        argc = argument_count + 1;
        argv = arguments;
    }
#ifdef SNAPSHOT
    if (sets_leftovers)
        return duipai_call_with_leftovers(argc, argv, environment, leftover_word(), __real_main);
#endif
    return __real_main(argc, argv, environment);
}
