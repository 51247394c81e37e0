/* Errors as values, and the one way out when nothing can go on. */
#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*fatal_listener)(const char *message);

void problem_write(problem *problem, const char *format, ...) {
    struct problem written;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.text, sizeof written.text, format, arguments);
    va_end(arguments);
    *problem = written;
}

void fatal_listen(void (*listener)(const char *message)) {
    fatal_listener = listener;
}

void fatal(const char *format, ...) {
    problem problem;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem.text, sizeof problem.text, format, arguments);
    va_end(arguments);
    if (fatal_listener)
        fatal_listener(problem.text);
    else
        fprintf(stderr, "error: %s\n", problem.text);
    exit(EXIT_BAD_INPUT);
}
