// The server on Windows, which cannot fork. The user's program is linked as a library, with
// reload_program.c and its own copy of the C++ library. This loads it anew for every case, so its
// globals are new, and puts back what it may have changed in the C library, which they share.
//
// A case that crashes, starts a thread or calls `_exit` ends this process. duipai then takes that
// for the end of the case.
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <io.h>
#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>
// It needs windows.h.
#include <psapi.h>

#include "protocol.h"

enum {
    // Each case leaks a little, such as a slot for thread-local storage, of which there are 1,088.
    MAX_CASES = 500,
    // Memory that is leaked but never touched.
    MAX_COMMITTED_GROWTH = 256 << 20,
    // Windows counts CPU time in steps of 16 ms, so a shorter case is timed by the clock.
    SHORT_CASE_MICROSECONDS = 32000,
    STREAM_COUNT = 3,
    MAX_PATH_LENGTH = 32768,
};

typedef int program_function(int argc, char **argv, bool *are_streams_closed);

static HANDLE orders, replies, streams[STREAM_COUNT];
static wchar_t library_path[MAX_PATH_LENGTH], folder[MAX_PATH_LENGTH];
static volatile bool is_in_loader;

__attribute__((noreturn)) static void quit(const char *reason) {
    DWORD count;
    WriteFile(streams[2], "\n", 1, &count, NULL);
    WriteFile(streams[2], reason, strlen(reason), &count, NULL);
    ExitProcess(QUIT_EXIT_CODE);
}

#include "arguments.c"

static void receive(void *bytes, DWORD size) {
    for (DWORD done = 0, count; done < size; done += count)
        if (!ReadFile(orders, (char *)bytes + done, size - done, &count, NULL))
            quit("duipai has closed the pipe");
}

static void reply(const void *bytes, DWORD size) {
    DWORD count;
    if (!WriteFile(replies, bytes, size, &count, NULL)) quit("cannot write to duipai");
}

static HANDLE copy_of(HANDLE handle) {
    HANDLE self = GetCurrentProcess(), copy;
    if (!DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        quit("cannot copy a stream");
    return copy;
}

// Only `freopen` can make a stream new, and it needs a file's name. This takes about as long as loading
// the program, so it is done only after a case that has closed them.
static void open_streams(void) {
    FILE *files[STREAM_COUNT] = {stdin, stdout, stderr};
    for (int number = 0; number < STREAM_COUNT; number++) {
        if (!freopen("NUL", number ? "w" : "r", files[number]) || _fileno(files[number]) != number)
            quit("cannot open a stream");
        int copy = _open_osfhandle((intptr_t)copy_of(streams[number]), _O_TEXT);
        if (copy < 0 || _dup2(copy, number) != 0) quit("cannot open a stream");
        _close(copy);
    }
    setvbuf(stderr, NULL, _IONBF, 0);
}

static uint64_t clock_microseconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return now.QuadPart * (1e6 / frequency.QuadPart);
}

static uint64_t cpu_microseconds(void) {
    ULARGE_INTEGER start, end, kernel, user;
    GetProcessTimes(GetCurrentProcess(), (FILETIME *)&start, (FILETIME *)&end, (FILETIME *)&kernel,
                    (FILETIME *)&user);
    return (kernel.QuadPart + user.QuadPart) / 10;
}

static PROCESS_MEMORY_COUNTERS memory_used(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters;
}

static bool has_changed_folder(void) {
    static wchar_t now[MAX_PATH_LENGTH];
    GetCurrentDirectoryW(MAX_PATH_LENGTH, now);
    return wcscmp(now, folder) != 0;
}

// Constructors and destructors run inside the system's loader, which would catch their crashes and go on.
static LONG CALLBACK end_at_crash(EXCEPTION_POINTERS *exception) {
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    bool is_crash = (code & ERROR_SEVERITY_ERROR) == ERROR_SEVERITY_ERROR || code == EXCEPTION_BREAKPOINT;
    if (is_in_loader && is_crash) TerminateProcess(GetCurrentProcess(), code);
    return EXCEPTION_CONTINUE_SEARCH;
}

// Returns the exit code.
static int run_case(void) {
    static bool are_streams_closed = true;
    if (are_streams_closed) open_streams();
    are_streams_closed = false;
    // This drops what the last case left unread.
    rewind(stdin);
    for (int number = 0; number < STREAM_COUNT; number++) _setmode(number, _O_TEXT);
    srand(1);
    setlocale(LC_ALL, "C");
    _fpreset();
    errno = 0;
    is_in_loader = true;
    HMODULE library = LoadLibraryW(library_path);
    is_in_loader = false;
    void *program = library ? GetProcAddress(library, "duipai_run") : NULL;
    if (!program) quit("cannot load the program");
    int code = ((program_function *)program)(argument_count + 1, arguments, &are_streams_closed);
    is_in_loader = true;
    FreeLibrary(library);
    is_in_loader = false;
    return code;
}

int main(int argc, char **argv) {
    (void)argc;
    char *rest, *setting = getenv(SERVER_VARIABLE);
    for (int number = 0; number < STREAM_COUNT; number++)
        streams[number] = copy_of((HANDLE)_get_osfhandle(number));
    if (!setting) quit("only duipai can start this");
    orders = (HANDLE)(uintptr_t)strtoul(setting, &rest, 10);
    replies = (HANDLE)(uintptr_t)strtoul(rest, NULL, 10);
    GetEnvironmentVariableW(L"" PROGRAM_VARIABLE, library_path, MAX_PATH_LENGTH);
    GetCurrentDirectoryW(MAX_PATH_LENGTH, folder);
    fclose(stdin);
    fclose(stdout);
    fclose(stderr);
    if (!AddVectoredExceptionHandler(TRUE, end_at_crash)) quit("cannot watch for crashes");

    PROCESS_MEMORY_COUNTERS at_start = memory_used();
    const char ready = READY_BYTE;
    reply(&ready, 1);
    for (int count = 1;; count++) {
        uint64_t size;
        receive(&size, sizeof size);
        check_argument_size(size);
        receive(argument_text, size);
        check_argument_text(argument_text, size);
        argument_count = 0;
        memset(arguments, 0, sizeof arguments);
        arguments[0] = argv[0];
        set_arguments(size);

        uint64_t cpu_before = cpu_microseconds(), started = clock_microseconds();
        int code = run_case();
        uint64_t time = clock_microseconds() - started;
        if (time > SHORT_CASE_MICROSECONDS) time = cpu_microseconds() - cpu_before;
        PROCESS_MEMORY_COUNTERS now = memory_used();
        uint64_t report[FORK_REPORT_WORDS] = {
            [FORK_WAIT_STATUS] = (uint32_t)code,
            [FORK_CPU_MICROSECONDS] = time,
            [FORK_PEAK_KIBIBYTES] = now.PeakWorkingSetSize / 1024,
            [FORK_HAS_LEFT_PROCESSES] =
                count == MAX_CASES || has_changed_folder() ||
                now.PeakWorkingSetSize > at_start.PeakWorkingSetSize + MAX_RELOAD_GROWTH ||
                now.PagefileUsage > at_start.PagefileUsage + MAX_COMMITTED_GROWTH,
        };
        reply(report, sizeof report);
    }
}
