// What duipai and its servers say to each other. protocol.rs has the same constants for duipai's
// side, and a test there fails if any differs.
//
// A word is 64 bits in the machine's byte order. A blob is a word for its size, then its bytes,
// then a zero. A message is a fixed number of words, whose positions are named by an enum below.

// duipai starts a server by setting this variable to the descriptor of a socket. For a snapshot
// server, a space and the descriptor of a shared file follow, and in a dialogue that of a datagram
// socket to the other party's server.
#define SERVER_VARIABLE "DUIPAI_SERVER"
// It also sets this one for the plain build of a solution; see leftovers.c.
#define LEFTOVERS_VARIABLE "DUIPAI_LEFTOVERS"

// On Windows the first has the handles of two pipes instead, and this one the library to load.
#define PROGRAM_VARIABLE "DUIPAI_PROGRAM"

// A server sends this one byte when it is ready for cases.
enum { READY_BYTE = '!' };

// A server that cannot go on prints the reason as the last line of its stderr, and exits with this
// code. If a system call failed, the line ends with `ERRNO_MARKER` and the number.
enum { QUIT_EXIT_CODE = 70 };
#define ERRNO_MARKER ": errno "

// A case's arguments are sent as one text, with a zero after each.
enum { MAX_ARGUMENT_BYTES = 16384, MAX_ARGUMENT_COUNT = 256 };

// ---- The fork server ----
//
// For each case duipai sends a word for the size of the arguments, and then their text. When the
// case has ended, the server replies as below. The warm JVM and the reload server do the same.
enum {
    FORK_WAIT_STATUS,
    FORK_CPU_MICROSECONDS,
    FORK_PEAK_KIBIBYTES,
    FORK_HAS_LEFT_PROCESSES,  // if so, duipai replaces the server; one in doubt sets it too
    FORK_REPORT_WORDS,
};

// A reload server asks to be replaced once its memory has grown by this many bytes.
enum { MAX_RELOAD_GROWTH = 32 << 20 };

// ---- The snapshot server ----
//
// Before the server is ready, duipai sends one word: the bytes of memory that a case may write to.
//
// The shared file holds a batch of cases, and then their results.
enum { BATCH_BYTES = 4 << 20, RESULT_BYTES = 32 << 20 };

// A batch starts with a word for the number of names under which a case may open its stdin, and a
// blob for each. Then each case has a blob of arguments, a blob of stdin, a word for the number of
// files that it is given, and for each of those a blob for the name and one for the contents.
enum { MAX_GIVEN_FILES = 8 };

// duipai orders cases to be run:
enum {
    ORDER_CASE_OFFSET,  // where the first starts in the batch
    ORDER_CASE_COUNT,
    ORDER_WORDS,
};

// The server runs at least one, writes results from the start of their part, and replies:
enum {
    REPLY_NEXT_CASE_OFFSET,
    REPLY_RESULTS_SIZE,
    REPLY_RESIDENT_BYTES,  // of all the pages that the program has ever written to
    REPLY_WORDS,
};

// Each result starts with these words. Then come blobs of stdout, the start of stderr and the end
// of stderr, a word for the number of files written, and for each a blob for the name and the
// contents.
enum {
    RESULT_STATUS,         // the exit code, or `DECLINED`
    RESULT_WRITTEN_BYTES,  // a bound on the memory that the case wrote to
    RESULT_RUNNING_NANOSECONDS,
    RESULT_OVERHEAD_NANOSECONDS,  // spent on page faults and on restoring memory
    RESULT_SKIPPED_NANOSECONDS,   // what a process would have spent on the prefix and in the kernel
    RESULT_OPEN_CALL,             // the system call in which the case ended, or `NO_CALL`
    RESULT_WORDS,
};
enum { STDERR_START_BYTES = 256, STDERR_END_BYTES = 4096 };

// The status of a case that must be run on another executor.
enum { DECLINED = 256 };
// No system call has this number.
enum { NO_CALL = 65535 };
