/* Errors as values, and the one way out when nothing can go on. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>

#define PRINTF(text, first) __attribute__((format(printf, text, first)))

enum { EXIT_PASSED, EXIT_FAILED, EXIT_BAD_INPUT, EXIT_INCONCLUSIVE };

typedef struct problem {
    char text[2048];
} problem;

void problem_write(problem *problem, const char *format, ...) PRINTF(2, 3);
/* Describes the problem and gives false. The arguments may include its earlier text. */
#define problem_set(...) (problem_write(__VA_ARGS__), false)

/* Prints the message, or gives it to the listener, and exits with EXIT_BAD_INPUT. */
_Noreturn void fatal(const char *format, ...) PRINTF(1, 2);
void fatal_listen(void (*listener)(const char *message));

#endif
