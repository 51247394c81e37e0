/* What anyorder-cc links into each node: the table that the loader looks for, and the node's own copy of
 * libc's variables. Archives that were built for executables could not reach the real ones from a shared
 * object. */
#include "program/node_format.h"

#include <stddef.h>
#include <stdlib.h>

#define OWN __attribute__((weak))
#define SAME_AS(name) __attribute__((weak, alias(#name)))

OWN FILE *stdin, *stdout, *stderr;
OWN char **environ, *program_invocation_name, *program_invocation_short_name, *optarg;
extern char **__environ SAME_AS(environ), *__progname SAME_AS(program_invocation_short_name),
    *__progname_full SAME_AS(program_invocation_name);
OWN int optind = 1, opterr = 1, optopt = '?', daylight, __daylight;
OWN long timezone, __timezone;
OWN char *tzname[] = {"UTC", "UTC"}, *__tzname[] = {"UTC", "UTC"};
OWN char __libc_single_threaded;
OWN _Alignas(uint32_t) const unsigned char in6addr_any[16] = {0}, in6addr_loopback[16] = {[15] = 1};

_Alignas(max_align_t) char anyorder_missing_variable[256];

int main(int argc, char **argv, char **environment);

const node_table anyorder_node_table = {NODE_FORMAT_VERSION,
                                        main,
                                        realloc,
                                        free,
                                        {&stdin, &stdout, &stderr},
                                        &environ,
                                        &program_invocation_name,
                                        &program_invocation_short_name,
                                        &optarg,
                                        &optind,
                                        &opterr,
                                        &optopt};
