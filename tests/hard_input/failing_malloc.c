/* Makes one allocation of the whole process fail: the C library's, Jansson's and zlib's count too.
 * FAIL_AT is its number, from 1. FAIL_IN is "tool" or "worker". Standard error gets no word of it; instead
 * the file `failed` appears. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef UNDER_SANITIZER
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);

static long left;
static pid_t process;

__attribute__((constructor)) static void arm(int argc, char **argv) {
    const char *at = getenv("FAIL_AT"), *where = getenv("FAIL_IN");
    bool is_worker = argc > 1 && !strcmp(argv[1], "--internal-worker");
    if (at && where && is_worker == !strcmp(where, "worker")) left = strtol(at, NULL, 10);
    process = getpid();
}

static bool fails(void) {
    if (!left || --left || process != getpid()) return false;
    close(open("failed", O_WRONLY | O_CREAT, 0666));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return fails() ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size) {
    return fails() ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *block, size_t size) {
    return fails() ? NULL : REAL(realloc)(block, size);
}
