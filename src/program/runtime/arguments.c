// Gives `main` the arguments of the current case. Needs the linker's --wrap=main.

// duipai sends no more than this.
enum { ARGUMENT_BYTES = 16384, ARGUMENT_COUNT = 256 };

static int argument_count;
static char *arguments[ARGUMENT_COUNT + 2];
static char argument_text[ARGUMENT_BYTES];

// Splits the first `size` bytes of `argument_text`, in which each argument ends with a zero.
static void set_arguments(size_t size) {
    for (size_t at = 0; at < size; at += strlen(argument_text + at) + 1)
        arguments[++argument_count] = argument_text + at;
}

int __real_main(int argc, char **argv, char **environment);

int __wrap_main(int argc, char **argv, char **environment) {
    duipai_set_heap_filling(true);
    if (!argument_count) return __real_main(argc, argv, environment);
    arguments[0] = argv[0];
    return __real_main(argument_count + 1, arguments, environment);
}
