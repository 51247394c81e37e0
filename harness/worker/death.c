/* Turns the death of a process into a verdict, from its last words or else its status. */
#include "worker/death.h"

#include "base/frame.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

/* What the C++ library says of an exception that nothing caught. */
#define THROWN "terminate called after throwing an instance of '"
#define WHAT "what():  "

static void add_until(text *out, const char *start, const char *stops) {
    text_add_bytes(out, start, strcspn(start, stops));
}

/* The first frame of the model's own in a sanitizer's stack. */
static int find_site(const char *output, text *file) {
    text line = {0};
    int number = 0;
    for (const char *at = strstr(output, "    #"); at && !number; at = strstr(at + 1, "    #")) {
        text_cut(&line, 0);
        add_until(&line, at, "\n");
        if (!frame_is_models(line.bytes)) continue;
        const char *source = frame_source(line.bytes);
        add_until(file, source, ":");
        number = (int)strtol(source + file->size + 1, NULL, 10);
    }
    text_free(&line);
    return number;
}

/* Sanitizers name signals as sigabbrev_np() does, so a death has one property in every build. */
static void name_cause(const child *child, text *property) {
    const char *thrown = strstr(text_string(&child->tail), THROWN);
    if (thrown) {
        add_until(property, thrown + strlen(THROWN), "'\n");
        return;
    }
    const char *summary = strstr(text_string(&child->tail), "SUMMARY: ");
    const char *cause = summary ? strstr(summary, "Sanitizer: ") : NULL;
    if (cause) add_until(property, cause + strlen("Sanitizer: "), " \n");
    if (!cause && strstr(text_string(&child->tail), "hard rss limit")) text_add(property, "out-of-memory");
    if (property->size) return;
    const char *signal_name = WIFSIGNALED(child->status) ? sigabbrev_np(WTERMSIG(child->status)) : "exit";
    text_add(property, signal_name ? signal_name : "signal");
}

static void explain(const child *child, const char *property, text *message) {
    const char *output = text_string(&child->tail), *found;
    if (strstr(output, THROWN)) {
        text_format(message, "an exception of type %s escaped%s", property,
                    (found = strstr(output, WHAT)) ? ": " : "");
        if (found) add_until(message, found + strlen(WHAT), "\n");
    } else if ((found = strstr(output, "Assertion `")))
        add_until(message, found, "\n");
    else if ((found = strstr(output, "runtime error: "))) {
        add_until(message, found, "\n");
        if (strstr(found, "SUMMARY: UndefinedBehaviorSanitizer: "))
            text_format(message,
                        "\nIf that is harmless, add TOLERATE %s to anyorder_add_model(), or that name to a "
                        "program's `tolerate`.",
                        property);
    } else if (!strcmp(property, "exit"))
        text_format(message, "the model's code ended the process, with status %d",
                    WEXITSTATUS(child->status));
    else
        text_format(message, "the model's code died of %s%s",
                    *property >= 'A' && *property <= 'Z' ? "SIG" : "", property);
}

void death_judge(verdict *verdict, const child *child, double hung_seconds) {
    text file = {0}, property = {0}, message = {0};
    int line = find_site(text_string(&child->tail), &file);
    if (hung_seconds) {
        text_add(&property, "timeout");
        text_format(&message,
                    "the model's code did not return within %gs; if it is only slow, raise --timeout",
                    hung_seconds);
    } else {
        name_cause(child, &property);
        explain(child, text_string(&property), &message);
    }
    verdict_set_failure(verdict, hung_seconds ? FAILURE_HANG : FAILURE_CRASH, property.bytes,
                        (ao_site){file.bytes, line}, message.bytes);
    text_free(&file);
    text_free(&property);
    text_free(&message);
}

bool death_was_named(const char *property, const char *former) {
    if (!strcmp(former, "insufficient-object-size")) return strstr(property, "-buffer-overflow");
    return !strcmp(property, "SEGV") && list_has("null-pointer-use,invalid-null-argument", former, false);
}

void death_place_in_trace(verdict *verdict, const trace *trace, uint32_t *steps) {
    const record *last = NULL;
    FOR_EACH(record, trace->records)
        if (record->kind == RECORD_HANDLE) last = record;
    if (!last) return;
    verdict->step = *steps = last->step;
    verdict->at_us = last->at_us;
    if (verdict->line || !*last->file) return;
    snprintf(verdict->file, sizeof verdict->file, "%s", last->file);
    verdict->line = last->line;
}
