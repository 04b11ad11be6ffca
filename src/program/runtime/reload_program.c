// Linked with the user's program into the library that reload_server.c loads for each case.
// It needs the linker's --wrap for `exit` and `clock`.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <windows.h>

int main(int argc, char **argv, char **environment);
__attribute__((noreturn)) void __real_exit(int code);
clock_t __real_clock(void);

static bool is_in_main, has_started_thread;
static int exit_code;
// For `__builtin_setjmp`. Unlike the C library's, its jump runs no destructors, as `exit` runs none.
static void *return_from_main[5];
static clock_t started;

// It comes after the program's own destructors, and before the buffers that it may have given to
// `setvbuf` are gone.
static void close_files(void) {
    _fcloseall();
    fclose(stdin);
    fclose(stdout);
    fclose(stderr);
}

// Runs before the program's constructors.
__attribute__((constructor(101))) static void start_case(void) {
    started = __real_clock();
    atexit(close_files);
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
    (void)library, (void)reserved;
    has_started_thread |= reason == DLL_THREAD_ATTACH;
    return TRUE;
}

// A program expects this clock to start when it does.
clock_t __wrap_clock(void) { return __real_clock() - started; }

__attribute__((noreturn, noinline)) void __wrap_exit(int code) {
    if (!is_in_main || has_started_thread) __real_exit(code);
    exit_code = code;
    __builtin_longjmp(return_from_main, 1);
}

__declspec(dllexport) int duipai_run(int argc, char **argv) {
    is_in_main = true;
    if (!__builtin_setjmp(return_from_main)) exit_code = main(argc, argv, _environ);
    is_in_main = false;
    // The library must not be unloaded under a thread that is still running.
    if (has_started_thread) __real_exit(exit_code);
    return exit_code;
}
