// Linked into a user's program so that one process can serve many cases. See docs/executors.md.
//
// This is the only file given to the compiler. It includes the others, so that every name can be
// static and none can clash with the user's. Unless duipai asks for a server, it does nothing.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// In this order: each uses those before it. SNAPSHOT is defined for a static link on x86-64.
#include "protocol.h"
#ifdef SNAPSHOT
#include "x86_64.c"
#endif
#include "channel.c"
#include "filling.c"
#include "arguments.c"
#include "fork_server.c"
#ifdef SNAPSHOT
#include "state.c"
#include "files.c"
#include "pages.c"
#include "syscalls.c"
#include "snapshot.c"
#include "leftovers.c"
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
        serve_snapshots(channel, strtol(rest, NULL, 10));
        return;
    }
#endif
    serve_forks(channel);
}

int __real_main(int argc, char **argv, char **environment);

// Needs the linker's --wrap=main.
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
