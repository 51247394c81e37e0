/* What a host that interprets a model's code tells the core, so that reports speak of that code and not of
 * the host's own. */
#ifndef ANYORDER_INTERPRETER_H
#define ANYORDER_INTERPRETER_H

#include <anyorder/text.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any function may be NULL. */
typedef struct ao_interpreter {
    /* For --stacks: adds a line "FUNCTION FILE:LINE" for each frame of the running code, innermost first.
     * False if none of its code is running. */
    bool (*add_stack)(ao_text *out);
    /* For --break, just before a step of this node: has the step stop in the host's own debugger, which talks
     * on the standard streams. False if the node is not its own; gdb is used then. It is called with NULL
     * once that step is over. */
    bool (*break_in)(ao_node *node);
    /* Adds a piece of one of anyorder's messages, with the language's names in place of C's. The piece may be
     * a printf format, and never holds a user's text. */
    void (*translate)(ao_text *out, const char *words);
    bool has_slow_steps; /* they take far longer than compiled code's, so the shrinker is sparing with runs */
} ao_interpreter;
/* Call it where the model is loaded. The struct must last as long as the process. */
void ao_set_interpreter(const ao_interpreter *interpreter);

/* Gives the running step this site in place of its handler's, which helps where the handler is a library's.
 */
void ao_place_step(ao_site site);

/* These two change how a field is shown, and never a digest or a path. The first is hashed as the text "true"
 * or "false". The second says that the keys of the open map are 1, 2, 3 and so on, in that order. */
void ao_field_boolean(ao_fields *out, const char *name, bool value);
void ao_field_show_as_list(ao_fields *out);

#ifdef __cplusplus
}
#endif

#endif
