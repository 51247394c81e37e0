/* The sanitizers' options in the environment of a process that runs a model. */
#include "worker/sanitizer_options.h"

/* A report is read from the process's output, so it must be there, in its usual form. */
#define READABLE_REPORTS \
    "log_path=stderr:color=never:print_summary=1:stack_trace_format=DEFAULT:strip_path_prefix='':" \
    "symbolize_vs_style=0:symbolize_inline_frames=1:verbosity=0:help=0:coverage=0:exitcode=1:" \
    "abort_on_error=0:handle_segv=1:handle_sigbus=1:handle_sigfpe=1:detect_leaks=0"

static void add_options(paths *environment, const char *variable, const char *own, const char *ours) {
    const char *theirs = getenv(variable);
    text setting = {0};
    text_format(&setting, "%s=%s:" READABLE_REPORTS ":%s:%s", variable, theirs ? theirs : "", own, ours);
    paths_add(environment, setting.bytes);
    text_free(&setting);
}

void sanitizer_options_add(paths *environment, const char *ours) {
    add_options(environment, "ASAN_OPTIONS", "halt_on_error=1:sleep_before_dying=0:sleep_after_init=0", ours);
    add_options(environment, "UBSAN_OPTIONS", "print_stacktrace=1:report_error_type=1", ours);
    /* Neither sanitizer is used. But ASan takes the options that all share from the first, and afl-fuzz
     * refuses to start unless both are as it wants. */
    paths_add(environment, "LSAN_OPTIONS");
    paths_add(environment, "MSAN_OPTIONS");
}
