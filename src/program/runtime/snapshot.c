// The snapshot server: runs case after case in this process, undoing each one's writes to memory.
//
// It completes only cases that exit. One that crashes, runs long, grows large or makes a call that
// we do not know is declined, and duipai runs it on another executor. fast/snapshot.rs drives this.
//
// The server and the program take turns on one thread, each with a stack of its own.
#include <limits.h>
#include <sys/resource.h>
#include <sys/time.h>

// These are tuned by hand. They affect only speed, and are not critical.
enum {
    // The server hands over its results once they are this large, or have taken this long.
    TURN_BYTES = 1 << 20,
    TURN_NANOSECONDS = 20000000,
    // A case is declined at this tick of a timer of CPU time, so after about 0.2 s.
    TICK_MICROSECONDS = 20000,
    MAX_TICKS = 10,
    // About what one page fault costs.
    FAULT_NANOSECONDS = 8000,
    // The heap in the snapshot is this large, so that most cases need not grow it.
    INITIAL_HEAP_BYTES = 256 << 10,
};

// A turn may be just short of its end when the largest result comes. One more file's size is ample
// for that result's words and names.
_Static_assert(TURN_BYTES + (MAX_WRITTEN_FILES + 1) * MAX_FILE_BYTES <= RESULT_BYTES,
               "the results of one turn must fit");

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGPROF) {
        // Leaving in the middle of a page fault would lose track of a page.
        if (state->is_running && !pages->is_handling_fault)
            decline_unless(++state->timer_ticks < MAX_TICKS);
    } else if (!state->is_running) {
        if (number == SIGSYS) quit("the program made a system call between cases");
        quit("it crashed between cases");
    } else if (number == SIGSYS) {
        answer_trapped_syscall(context, info->si_syscall, emulate);
    } else {
        pages->is_handling_fault = true;
        bool is_handled = number == SIGSEGV && handle_page_fault(info->si_addr);
        pages->is_handling_fault = false;
        decline_unless(is_handled);
    }
}

// Runs the case at `*input`, and appends its result at `*output`. It takes the time at its start
// and returns the time at its end, which saves one reading of the clock for each case.
static uint64_t run_case(const char **input, char **output, uint64_t started) {
    state->arguments = take_blob(input, &state->argument_size);
    check_argument_size(state->argument_size);
    check_argument_text(state->arguments, state->argument_size);
    load_files(input);
    pages->current_break = pages->first_break;
    reset_floating_point();
    int earlier_faults = pages->span_count;
    state->timer_ticks = 0;
    state->start_nanoseconds = started;
    state->is_running = true;
    // This returns when the case calls `end_case`.
    duipai_switch(&state->server_context, state->program_context);

    uint64_t ended = nanoseconds();
    uint64_t faults = pages->span_count - earlier_faults;
    uint64_t written_at_most = pages->dirty_bytes;
    restore_pages();
    uint64_t restored = nanoseconds();

    uint64_t running_time = ended - started;
    uint64_t restoring_time = restored - ended;
    // A fork too pays for the memory that a case really uses, so restoring counts as overhead only
    // where it took longer than the case.
    uint64_t overhead = faults * FAULT_NANOSECONDS;
    if (restoring_time > running_time) overhead += restoring_time - running_time;
    uint64_t result[RESULT_WORDS] = {
        [RESULT_STATUS] = state->status,
        [RESULT_WRITTEN_BYTES] = written_at_most,
        [RESULT_RUNNING_NANOSECONDS] = running_time,
        [RESULT_OVERHEAD_NANOSECONDS] = overhead,
    };
    for (int i = 0; i < RESULT_WORDS; i++) put_word(output, result[i]);
    save_files(output);
    return restored;
}

// Waits for an order, runs at least one case of it, and reports where it stopped.
static void serve_one_order(void) {
    uint64_t order[ORDER_WORDS];
    receive(state->channel, order, sizeof order);
    const char *input = state->batch + order[ORDER_CASE_OFFSET];
    char *output = state->results;
    uint64_t started = nanoseconds();
    uint64_t now = started;
    for (uint64_t done = 1;; done++) {
        now = run_case(&input, &output, now);
        bool is_turn_over =
            output - state->results >= TURN_BYTES || now - started >= TURN_NANOSECONDS;
        if (done >= order[ORDER_CASE_COUNT] || state->status == DECLINED || is_turn_over) break;
    }
    uint64_t report[REPLY_WORDS] = {
        [REPLY_NEXT_CASE_OFFSET] = input - state->batch,
        [REPLY_RESULTS_SIZE] = output - state->results,
        [REPLY_RESIDENT_BYTES] = pages->resident_bytes,
    };
    reply(state->channel, report, sizeof report);
}

// From here on every crash, tick of the timer and system call of libc's arrives in `on_signal`.
static void install_traps(void) {
    // These two are missing from the headers of kernels before 5.11.
    enum { SET_SYSCALL_USER_DISPATCH = 59, DISPATCH_ON = 1 };
    stack_t stack = {.ss_sp = state->signal_stack, .ss_size = sizeof state->signal_stack};
    or_quit(KERNEL(sigaltstack, &stack, NULL, 0, 0), "cannot set a stack for signals");
    const int signals[] = {SIGSEGV, SIGSYS, SIGPROF, SIGFPE, SIGILL, SIGBUS, SIGTRAP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        or_quit(install_handler(signals[i], on_signal), "cannot install a signal handler");
    struct itimerval timer = {{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}};
    or_quit(KERNEL(setitimer, ITIMER_PROF, &timer, NULL, 0), "cannot start a timer");
    char *trusted = (char *)duipai_syscall;
    long size = duipai_trusted_end - trusted;
    if (syscall(SYS_prctl, SET_SYSCALL_USER_DISPATCH, DISPATCH_ON, trusted, size, NULL))
        quit_with_error("cannot turn on Syscall User Dispatch, which needs Linux 5.11", errno);
}

// Runs on the server's stack. The program's memory, as it is now, is the snapshot.
static void server_main(void) {
    install_traps();
    protect_all_pages();
    say_ready(state->channel);
    for (;;) serve_one_order();
}

// Returns at the start of every case. `shared_file` is a file that holds batches and results.
static void serve_snapshots(int channel, int shared_file) {
    reserve(state, sizeof *state);
    state->channel = channel;
    state->batch = mmap(NULL, BATCH_BYTES, PROT_READ, MAP_SHARED, shared_file, 0);
    state->results = mmap(NULL, RESULT_BYTES, PROT_WRITE, MAP_SHARED, shared_file, BATCH_BYTES);
    if (state->batch == MAP_FAILED || state->results == MAP_FAILED)
        quit_with_error("cannot map the file shared with duipai", errno);
    files->input_names = state->batch;

    // All of the heap must come from `brk`, and none go back.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    // As none goes back, this leaves the heap at its initial size.
    duipai_set_heap_filling(false);
    void *volatile block = malloc(INITIAL_HEAP_BYTES);
    free(block);
    duipai_set_heap_filling(true);
    is_snapshot = true;

    uint64_t budget;
    receive(channel, &budget, sizeof budget);
    if (budget > MAX_BUDGET) budget = MAX_BUDGET;
    track_pages(budget / PAGE * PAGE);
    void *server = new_context(state->server_stack, sizeof state->server_stack, server_main);
    // Every case starts by returning from this call.
    duipai_switch(&state->program_context, server);

    memcpy(argument_text, state->arguments, state->argument_size);
    set_arguments(state->argument_size);
}
