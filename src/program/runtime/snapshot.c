// The snapshot server: runs case after case in this process, undoing each one's writes to memory.
//
// It completes only cases that exit. One that crashes, runs long, grows large or makes a call that
// we do not know is declined, and duipai runs it on another executor. fast/snapshot.rs drives this.
#include <malloc.h>
#include <sys/resource.h>
#include <sys/time.h>

// These are tuned by hand. They affect only speed, and are not critical.
enum {
    // The server hands over its results once they are this large, or have taken this long.
    TURN_BYTES = 1 << 20,
    TURN_NANOSECONDS = 20000000,
    // About what one page fault costs.
    FAULT_NANOSECONDS = 8000,
    // An interpreter's heap has this much room, so that most cases need not grow it.
    INITIAL_HEAP_BYTES = 256 << 10,
};

// More than a small write costs a process. Here it costs almost nothing, which would hide that a
// program is too slow because it flushes every line.
enum { CALL_NANOSECONDS = 5000 };

// A turn may be just short of its end when the largest result comes. One more file's size is ample
// for that result's words and names.
_Static_assert(TURN_BYTES + (MAX_WRITTEN_FILES + 1) * MAX_FILE_BYTES <= RESULT_BYTES,
               "the results of one turn must fit");

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGPROF) {
        // Leaving in the middle of a page fault would lose track of a page.
        if (state->is_running && !pages->is_handling_fault)
            decline_unless(--state->ticks_left > 0);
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
    load_case(input);
    int earlier_faults = pages->span_count;
    state->start_nanoseconds = started;
    state->call_count = 0;
    state->open_call = NO_CALL;
    if (dialogue->socket) start_dialogue();
    if (!prefix->is_skipped)
        run_program(&INITIAL_FLOATING_POINT, CASE_TICKS);
    else if (continue_prefix())
        run_program(&prefix->floating_point, CASE_TICKS);
    else
        state->status = DECLINED;
    if (dialogue->socket) end_dialogue();

    uint64_t ended = nanoseconds();
    uint64_t faults = pages->span_count - earlier_faults;
    uint64_t written_at_most = pages->dirty_bytes + prefix->written_bytes;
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
        [RESULT_SKIPPED_NANOSECONDS] = prefix->nanoseconds + state->call_count * CALL_NANOSECONDS,
        [RESULT_OPEN_CALL] = state->open_call,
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
    // An interpreter's calls are all trapped, and a signal handler is no place to pause.
    if (!prefix->was_tried && !IS_INTERPRETER) try_to_skip_prefix(input);
    prefix->was_tried = true;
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

// Saves system calls: all of libc's heap comes from `brk`, none goes back, and some is there already.
static void prepare_interpreters_heap(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    void *volatile block = malloc(INITIAL_HEAP_BYTES);
    free(block);
}

// Returns at the start of every case. `descriptors` is the value of `SERVER_VARIABLE`.
static void serve_snapshots(const char *descriptors) {
    char *rest;
    int channel = strtol(descriptors, &rest, 10);
    int shared_file = strtol(rest, &rest, 10);
    reserve(state, sizeof *state);
    state->channel = channel;
    dialogue->socket = strtol(rest, NULL, 10);
    state->batch = mmap(NULL, BATCH_BYTES, PROT_READ, MAP_SHARED, shared_file, 0);
    state->results = mmap(NULL, RESULT_BYTES, PROT_WRITE, MAP_SHARED, shared_file, BATCH_BYTES);
    if (state->batch == MAP_FAILED || state->results == MAP_FAILED)
        quit_with_error("cannot map the file shared with duipai", errno);
    files->input_names = state->batch;

    if (IS_INTERPRETER) prepare_interpreters_heap();
    // Blocks that the program's own constructors allocate are filled too.
    duipai_set_heap_filling(true);
    is_snapshot = true;

    uint64_t budget;
    receive(channel, &budget, sizeof budget);
    if (budget > MAX_BUDGET) budget = MAX_BUDGET;
    track_pages(budget / PAGE * PAGE);
    void *server = new_context(state->server_stack, sizeof state->server_stack, server_main);
    // Every case starts by returning from this call.
    duipai_switch(&state->program_context, server);
}
