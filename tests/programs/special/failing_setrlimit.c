// A library to preload: it stands for a system on which the stack's limit cannot be set.
#include <errno.h>
#include <sys/resource.h>

int setrlimit(int resource, const struct rlimit *limit) {
    if (resource != RLIMIT_STACK) return 0;
    errno = EPERM;
    return -1;
}
