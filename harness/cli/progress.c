/* Shows that a search is alive. */
#include "cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FIRST_PLAIN_SECONDS = 5, LONGEST_PLAIN_SECONDS = 300 };

static bool is_live(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
}

/* A line that wrapped could not be redrawn. */
static void draw(progress_line *line, text *words) {
    struct winsize window = {0};
    if (is_live()) {
        size_t columns =
            !ioctl(STDERR_FILENO, TIOCGWINSZ, &window) && window.ws_col ? window.ws_col - 1U : 79;
        text fitted = {0};
        text_add_fitted(&fitted, words->bytes, MIN(columns, string_columns(words->bytes)));
        fprintf(stderr, "\r%s\033[K", text_string(&fitted));
        text_free(&fitted);
        line->is_drawn = true;
    } else {
        fprintf(stderr, "%s\n", words->bytes);
    }
    text_free(words);
}

void progress_show(progress_line *line, const summary *summary) {
    progress_show_with(line, summary, "");
}

void progress_show_with(progress_line *line, const summary *summary, const char *more) {
    if (!is_live() && summary->seconds < MAX(line->next_seconds, FIRST_PLAIN_SECONDS)) return;
    line->next_seconds =
        summary->seconds + MIN(MAX(summary->seconds / 4, FIRST_PLAIN_SECONDS), LONGEST_PLAIN_SECONDS);
    text words = {0};
    print_progress(&words, summary);
    text_add(&words, more);
    draw(line, &words);
}

void progress_show_shrinking(progress_line *line, const finding *finding) {
    text words = {0};
    text_add(&words, "shrinking a failure with ");
    text_add_counted(&words, finding->result.schedule.faults.count, "fault");
    text_add(&words, ", meanwhile saved as ");
    text_add_printable(&words, text_string(&finding->file), "");
    draw(line, &words);
}

void progress_clear(progress_line *line) {
    if (line->is_drawn) fputs("\r\033[K", stderr);
    line->is_drawn = false;
}
