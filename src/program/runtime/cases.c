// Starts the program on one case, and waits until it comes back to the server.
//
// The server and the program take turns on one thread, each with a stack of its own.

// A run is declined after this many ticks of a timer of CPU time, so after about 0.2 s. Both are
// tuned by hand, affect only speed, and are not critical.
enum { TICK_MICROSECONDS = 20000, CASE_TICKS = 10 };

// False in a fork server. If the program overwrites it, its calls are merely trapped instead.
static bool is_snapshot;

// Takes the arguments and the files of the case at `*input`.
static void load_case(const char **input) {
    state->arguments = take_blob(input, &state->argument_size);
    check_argument_size(state->argument_size);
    check_argument_text(state->arguments, state->argument_size);
    load_files(input);
}

// Continues the program from the snapshot, until it leaves `state->status`.
static void run_program(const struct floating_point *floating_point, int ticks) {
    open_heap();
    set_floating_point(floating_point);
    state->ticks_left = ticks;
    state->is_running = true;
    duipai_switch(&state->server_context, state->program_context);
    state->is_running = false;
    close_heap();
}
