// The snapshot server as a shared library, which python_server.py loads into the interpreter.
#define SNAPSHOT
enum { IS_INTERPRETER = 1 };

#include "common.c"

// Returns at the start of every case, with the size of its arguments, which it has put in `text`.
int duipai_serve_snapshots(const char *descriptors, char *text) {
    serve_snapshots(descriptors);
    memcpy(text, state->arguments, state->argument_size);
    return state->argument_size;
}
