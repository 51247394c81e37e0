/* Turns a program's return addresses into source lines, with binutils' addr2line. */
#include "program/load/node_file.h"

#include <unistd.h>

enum { MOST_FRAMES_SHOWN = 8 };

/* Inlining gives one address several frames, each as a line with its function and one with its place. */
typedef struct known_address {
    const void *address;
    char *lines;
    struct known_address *next;
} known_address;

static known_address *known;

static const char *lines_of(const void *address) {
    for (const known_address *each = known; each; each = each->next)
        if (each->address == address) return each->lines;
    return NULL;
}

static size_t offset_in(const code *code, const void *address) {
    return (uintptr_t)address - 1 - (uintptr_t)code->whole.start;
}

static void look_up(const code *code, const call_stack *stack) {
    ao_text command = {0}, output = {0};
    ao_text_format(&command, "addr2line -aCfi -e /proc/%d/fd/%d 2>/dev/null", getpid(), code->file);
    size_t bare_size = command.size;
    for (int at = 0; at < stack->count; at++)
        if (offset_in(code, stack->frames[at]) < code->whole.size && !lines_of(stack->frames[at]))
            ao_text_format(&command, " %zx", offset_in(code, stack->frames[at]));
    /* NOLINTNEXTLINE(cert-env33-c): it holds only numbers */
    FILE *pipe = command.size > bare_size ? popen(command.bytes, "r") : NULL;
    if (pipe && getdelim(&output.bytes, &output.capacity, 0, pipe) > 0)
        for (char *at = output.bytes, *lines, *next; at && (lines = strchr(at, '\n'));
             at = next ? next + 1 : NULL) {
            next = strstr(lines, "\n0x");
            known_address *added = must_have(malloc(sizeof *added));
            *added = (known_address){code->whole.start + strtoull(at, NULL, 16) + 1,
                                     must_have(strndup(lines + 1, next ? (size_t)(next - lines) : SIZE_MAX)),
                                     known};
            known = added;
        }
    if (pipe) pclose(pipe);
    free(output.bytes);
    ao_text_free(&command);
}

/* Returns the lines after it. */
static const char *read_frame(const char *lines, ao_text *function, ao_site *site) {
    ao_text file = {0};
    const char *place = strchrnul(lines, '\n'), *end = *place ? strchrnul(++place, '\n') : place;
    const char *colon = memrchr(place, ':', (size_t)(end - place));
    ao_text_clear(function);
    ao_text_add_bytes(function, lines, strcspn(lines, "(\n"));
    ao_text_add_bytes(&file, place, colon ? (size_t)(colon - place) : 0);
    *site = (ao_site){ao_intern(file.bytes), colon ? (int)strtol(colon + 1, NULL, 10) : 0};
    ao_text_free(&file);
    return end + !!*end;
}

ao_site code_describe_stack(const code *code, const call_stack *stack, ao_text *out) {
    ao_site first = {0}, site;
    ao_text function = {0};
    look_up(code, stack);
    for (int at = 0, shown = 0; at < stack->count; at++)
        for (const char *lines = lines_of(stack->frames[at]); lines && *lines && shown < MOST_FRAMES_SHOWN;) {
            lines = read_frame(lines, &function, &site);
            bool is_own = site.line && !!strncmp(site.file, "/usr/", 5);
            if (is_own && !first.file) first = site;
            if (is_own) ao_text_format(out, "\n  at %s:%d in %s", site.file, site.line, function.bytes);
            bool is_caller = !is_own && !shown && *function.bytes != '?';
            if (is_caller) ao_text_format(out, "\n  in %s", function.bytes);
            shown += is_own || is_caller;
        }
    ao_text_free(&function);
    return first;
}
