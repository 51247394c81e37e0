/* getopt() and strtok() keep their place in the C library, where it would outlive a run and a crash. */
#include "isolate.h"

#include <getopt.h>
#include <string.h>

int __posix_getopt(int argc, char *const *argv, const char *options);

/* An optind of 0 is what makes the C library forget another node's arguments. */
static void begin_options(void) {
    isolate *isolate = isolate_required("getopt");
    if (!isolate || isolate->library.has_read_options) return;
    isolate->library.has_read_options = true;
    if (optind == 1) optind = 0;
}

int STAND_IN(getopt)(int argc, char *const *argv, const char *options) {
    begin_options();
    return getopt(argc, argv, options);
}

/* What getopt() is called under _POSIX_C_SOURCE. */
int STAND_IN(__posix_getopt)(int argc, char *const *argv, const char *options) {
    begin_options();
    return __posix_getopt(argc, argv, options);
}

int STAND_IN(getopt_long)(int argc, char *const *argv, const char *options, const struct option *longer,
                          int *index) {
    begin_options();
    return getopt_long(argc, argv, options, longer, index);
}

int STAND_IN(getopt_long_only)(int argc, char *const *argv, const char *options, const struct option *longer,
                               int *index) {
    begin_options();
    return getopt_long_only(argc, argv, options, longer, index);
}

char *STAND_IN(strtok)(char *text, const char *separators) {
    isolate *isolate = isolate_required("strtok");
    return isolate ? strtok_r(text, separators, &isolate->library.rest_of_tokens) : NULL;
}
