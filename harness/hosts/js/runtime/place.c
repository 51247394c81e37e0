/* Reads lines such as "    at pay (script-1:20:7)". */
#include "js/runtime/place.h"

#include "js/load/marks.h"
#include "js/load/unit.h"

enum { MAX_FRAMES_SHOWN = 12 };

typedef struct frame {
    ao_site site;
    char function[64];
} frame;

/* Reads the number that ends at `*end`, and moves that to the colon before it. */
static int read_number_back(const char *start, const char **end) {
    const char *colon = memrchr(start, ':', (size_t)(*end - start));
    *end = colon ? colon : start;
    return colon ? (int)strtol(colon + 1, NULL, 10) : 0;
}

static void read_frame(const char *line, const char *end, frame *read) {
    const char *open = memrchr(line, '(', (size_t)(end - line)), *name = line + strspn(line, " ");
    position place;
    *read = (frame){0};
    if (!open || strncmp(name, "at ", 3) != 0) return;
    place.column = read_number_back(open, &end);
    place.line = read_number_back(open, &end);
    if (end > open) read->site = unit_locate(open + 1, (size_t)(end - open - 1), place);
    name += 3;
    if (read->site.file && *name != '<' && open > name)
        snprintf(read->function, sizeof read->function, "%.*s", (int)(open - name - 1), name);
}

/* Skips the frames that are in no file of the user's or of a package. */
static bool next_frame(const char **stack, frame *read) {
    while (**stack) {
        const char *line = *stack, *end = strchrnul(line, '\n');
        *stack = end + !!*end;
        read_frame(line, end, read);
        if (read->site.file) return true;
    }
    return false;
}

const char *js_stack(js_state *js) {
    JSValue error = hold(js, JS_CallConstructor(js->context, js->error_class, 0, NULL));
    return hold_text(js, js_member(js, error, "stack"), NULL);
}

ao_site js_site_of_stack(const char *stack) {
    ao_site innermost = {0};
    for (frame each; next_frame(&stack, &each);) {
        if (!is_passed_over(each.site.file)) return each.site;
        if (!innermost.file) innermost = each.site;
    }
    return innermost;
}

ao_site js_innermost_site(const char *stack) {
    frame first;
    return next_frame(&stack, &first) ? first.site : (ao_site){0};
}

void js_add_frames(ending *ending, const char *stack) {
    for (frame each; next_frame(&stack, &each);)
        if (!ending_add_frame(ending, each.site, *each.function ? each.function : NULL)) return;
}

bool js_add_running_stack(ao_text *out) {
    if (!running_js) return false;
    const char *stack = running_js->now.is_abandoned ? "" : js_stack(running_js);
    frame each;
    for (int count = 0; count < MAX_FRAMES_SHOWN && next_frame(&stack, &each); count++)
        ao_text_format(out, "%s%s %s:%d", count ? "\n" : "", *each.function ? each.function : "function",
                       each.site.file, each.site.line);
    return true;
}

ao_site js_caller(js_state *js) {
    return js_site_of_stack(js_stack(js));
}

ao_site js_here(js_state *js) {
    return js->phase & (IN_RUN | IN_WORKLOAD) && !ao_tracing() ? (ao_site){0} : js_caller(js);
}

ao_site js_site_of_function(js_state *js, JSValue function) {
    JSValue file = js_member(js, function, "fileName");
    if (!JS_IsString(file)) return (ao_site){0};
    size_t size;
    const char *name = hold_text(js, file, &size);
    return unit_locate(name, size,
                       (position){JS_VALUE_GET_INT(js_member(js, function, "lineNumber")),
                                  JS_VALUE_GET_INT(js_member(js, function, "columnNumber"))});
}
