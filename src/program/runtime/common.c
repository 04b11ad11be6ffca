// What runtime.c and interpreter.c share. They include the other files, so that every name can be
// static and none can clash with the user's.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

// In this order: each uses those before it. SNAPSHOT is defined on x86-64 only.
#include "protocol.h"
#ifdef SNAPSHOT
#include "x86_64.c"
#endif
#include "channel.c"
#include "filling.c"
#include "arguments.c"
#ifdef SNAPSHOT
#include "state.c"
#include "dialogue.c"
#include "files.c"
#include "pages.c"
#include "heap.c"
#include "syscalls.c"
#include "cases.c"
#include "leftovers.c"
#include "prefix.c"
#include "snapshot.c"
#endif
