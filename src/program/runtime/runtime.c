// Linked into a user's program so that one process can serve many cases. See docs/executors.md.
//
// This is the only file given to the compiler. It includes the others, so that every name can be
// static and none can clash with the user's. Without DUIPAI_SERVER the program runs as usual.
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

// In this order: each uses those before it.
#include "filling.c"
#include "arguments.c"
#include "channel.c"
#include "fork_server.c"

#ifdef SNAPSHOT
#include "x86_64.c"
#include "state.c"
#include "files.c"
#include "pages.c"
#include "syscalls.c"
#include "snapshot.c"
#endif

// Runs after libc and iostream are set up but before the user's constructors, which may already
// read input. A server returns from here once for every case.
__attribute__((constructor(102))) static void serve(void) {
    const char *setting = getenv("DUIPAI_SERVER");
    if (!setting) return;
    char *rest;
    int channel = strtol(setting, &rest, 10);
    unsetenv("DUIPAI_SERVER");
    read_filling_byte();
#ifdef SNAPSHOT
    if (*rest) {
        serve_snapshots(channel, strtol(rest, NULL, 10));
        return;
    }
#endif
    serve_forks(channel);
}
