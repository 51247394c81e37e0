/* Error messages and the system's log, which is the program's output. */
#include "program/libc/libc.h"

#include <execinfo.h>

CALL(void, perror, const char *start) {
    print_error("%s%s%s\n", start ? start : "", start && *start ? ": " : "", strerror(errno));
}

static void warn_of(int error, const char *format, va_list arguments) {
    char *text = NULL;
    if (format) format_text(&text, format, arguments);
    print_error("%s: %s%s%s\n", *program_table()->short_name, text ? text : "",
                text && error >= 0 ? ": " : "", error >= 0 ? strerror(error) : "");
    process_give_back(text);
}

CALL(void, vwarn, const char *format, va_list arguments) {
    warn_of(errno, format, arguments);
}

CALL(void, vwarnx, const char *format, va_list arguments) {
    warn_of(-1, format, arguments);
}

#define WITH_ARGUMENTS(call) \
    va_list arguments; \
    va_start(arguments, format); \
    call; \
    va_end(arguments)

CALL(void, warn, const char *format, ...) {
    WITH_ARGUMENTS(warn_of(errno, format, arguments));
}

CALL(void, warnx, const char *format, ...) {
    WITH_ARGUMENTS(warn_of(-1, format, arguments));
}

CALL(void, err, int status, const char *format, ...) {
    WITH_ARGUMENTS(warn_of(errno, format, arguments));
    libc_exit(status);
}

CALL(void, errx, int status, const char *format, ...) {
    WITH_ARGUMENTS(warn_of(-1, format, arguments));
    libc_exit(status);
}

CALL(void, error, int status, int number, const char *format, ...) {
    WITH_ARGUMENTS(warn_of(number ? number : -1, format, arguments));
    if (status) libc_exit(status);
}

CALL(void, vsyslog, int priority, const char *format, va_list arguments) {
    (void)priority;
    char *text;
    int size = format_text(&text, format, arguments);
    if (size > 0) process_write_output(text, (size_t)size);
    if (size > 0 && text[size - 1] != '\n') process_write_output("\n", 1);
    process_give_back(text);
}

CALL(void, syslog, int priority, const char *format, ...) {
    WITH_ARGUMENTS(simulated_vsyslog(priority, format, arguments));
}

CALL(void, __vsyslog_chk, int priority, int level, const char *format, va_list arguments) {
    (void)level;
    simulated_vsyslog(priority, format, arguments);
}

CALL(void, __syslog_chk, int priority, int level, const char *format, ...) {
    WITH_ARGUMENTS(simulated___vsyslog_chk(priority, level, format, arguments));
}
SUCCEEDS(openlog);
SUCCEEDS(closelog);

CALL(int, setlogmask, void) {
    return UCHAR_MAX;
}

/* Addresses differ between builds, so a program's own traces name nothing. A finding has the real one. */
CALL(char **, backtrace_symbols, void *const *frames, int count) {
    (void)frames;
    char **names = allocate_for_program((size_t)count * sizeof *names + 1);
    for (int at = 0; at < count && names; at++) names[at] = "?";
    return names;
}

CALL(void, backtrace_symbols_fd, void *const *frames, int count, int number) {
    (void)frames;
    while (count-- > 0) descriptor_write(number, "?\n", 2);
}
