// Linked with the user's program into the library that reload_server.c loads for each case.
// Each function whose name starts with `__wrap_` needs the linker's --wrap.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <windows.h>

int main(int argc, char **argv, char **environment);
__attribute__((noreturn)) void __real_exit(int code);
clock_t __real_clock(void);
int __real_fclose(FILE *file);
FILE *__real_freopen(const char *path, const char *mode, FILE *file);
int __real_setvbuf(FILE *file, char *buffer, int mode, size_t size);
void __real_setbuf(FILE *file, char *buffer);

static bool is_in_main, has_started_thread, has_changed_streams;
// Tells the server to open them again.
static bool *are_streams_closed;
static int exit_code;
// For `__builtin_setjmp`. Unlike the C library's, its jump runs no destructors, as `exit` runs none.
static void *return_from_main[5];
static clock_t started;

// It comes after the program's own destructors, and before the buffers that it may have given to
// `setvbuf` are gone.
static void close_files(void) {
    _fcloseall();
    fflush(stdout);
    fflush(stderr);
    if (!has_changed_streams || !are_streams_closed) return;
    __real_fclose(stdin);
    __real_fclose(stdout);
    __real_fclose(stderr);
    *are_streams_closed = true;
}

static FILE *changed(FILE *file) {
    has_changed_streams |= file == stdin || file == stdout || file == stderr;
    return file;
}

int __wrap_fclose(FILE *file) { return __real_fclose(changed(file)); }

FILE *__wrap_freopen(const char *path, const char *mode, FILE *file) {
    return __real_freopen(path, mode, changed(file));
}

int __wrap_setvbuf(FILE *file, char *buffer, int mode, size_t size) {
    return __real_setvbuf(changed(file), buffer, mode, size);
}

void __wrap_setbuf(FILE *file, char *buffer) { __real_setbuf(changed(file), buffer); }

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

__declspec(dllexport) int duipai_run(int argc, char **argv, bool *closed) {
    are_streams_closed = closed;
    is_in_main = true;
    if (!__builtin_setjmp(return_from_main)) exit_code = main(argc, argv, _environ);
    is_in_main = false;
    // The library must not be unloaded under a thread that is still running.
    if (has_started_thread) __real_exit(exit_code);
    return exit_code;
}
