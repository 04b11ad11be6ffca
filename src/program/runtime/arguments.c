// The arguments of the current case, for `main`.

static int argument_count;
// With the program's name before them, and NULL after.
static char *arguments[MAX_ARGUMENT_COUNT + 2];
static char argument_text[MAX_ARGUMENT_BYTES];

// duipai keeps within the protocol's bounds, but the buffers above must not depend on that.

static void check_argument_size(uint64_t size) {
    if (size > MAX_ARGUMENT_BYTES) quit("the arguments are too long");
}

static void check_argument_text(const char *text, size_t size) {
    size_t count = 0;
    for (size_t at = 0; at < size; at++) count += text[at] == 0;
    if (count > MAX_ARGUMENT_COUNT) quit("there are too many arguments");
    if (size > 0 && text[size - 1] != 0) quit("the last argument has no end");
}

// Splits the first `size` bytes of `argument_text`, which have passed both checks.
static inline void set_arguments(size_t size) {
    for (size_t at = 0; at < size; at += strlen(argument_text + at) + 1)
        arguments[++argument_count] = argument_text + at;
}
