/* The standard streams of node code. It may write to the output and the error, which are never a terminal. */
#include "isolate.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

static void require_output(int descriptor, const char *function, void *caller) {
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
        refuse_call(function, "file descriptors are", caller);
}

ssize_t STAND_IN(write)(int descriptor, const void *bytes, size_t size) {
    require_output(descriptor, "write()", __builtin_return_address(0));
    return write(descriptor, bytes, size);
}

ssize_t STAND_IN(writev)(int descriptor, const struct iovec *pieces, int count) {
    require_output(descriptor, "writev()", __builtin_return_address(0));
    return writev(descriptor, pieces, count);
}

int STAND_IN(vdprintf)(int descriptor, const char *format, va_list arguments) {
    require_output(descriptor, "vdprintf()", __builtin_return_address(0));
    return vdprintf(descriptor, format, arguments);
}

int STAND_IN(dprintf)(int descriptor, const char *format, ...) {
    require_output(descriptor, "dprintf()", __builtin_return_address(0));
    va_list arguments;
    va_start(arguments, format);
    int size = vdprintf(descriptor, format, arguments);
    va_end(arguments);
    return size;
}

int STAND_IN(__dprintf_chk)(int descriptor, int level, const char *format, ...) {
    (void)level;
    require_output(descriptor, "dprintf()", __builtin_return_address(0));
    va_list arguments;
    va_start(arguments, format);
    int size = vdprintf(descriptor, format, arguments);
    va_end(arguments);
    return size;
}

int STAND_IN(isatty)(void) {
    errno = ENOTTY;
    return 0;
}

FILE *STAND_IN(stdin);

static ssize_t refuse_input(void *cookie, char *bytes, size_t size) {
    (void)cookie, (void)bytes, (void)size;
    refuse_call("a function that reads stdin", "the standard input is", NULL);
}

__attribute__((constructor)) static void open_input(void) {
    STAND_IN(stdin) = fopencookie(NULL, "r", (cookie_io_functions_t){.read = refuse_input});
}
