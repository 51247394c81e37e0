/* Places in the user's own files, read from the interpreter's call stacks. */
#ifndef JS_PLACE_H
#define JS_PLACE_H

#include "js/runtime/state.h"

/* The running code's call stack, as an error's `stack` has it. */
const char *js_stack(js_state *js);
/* The innermost frame in the user's own code, or else in a package. */
ao_site js_site_of_stack(const char *stack);
/* The innermost frame outside anyorder's library. */
ao_site js_innermost_site(const char *stack);
void js_add_frames(ending *ending, const char *stack);

/* For --stacks. */
bool js_add_running_stack(ao_text *out);

ao_site js_caller(js_state *js);
/* The same, but none where a search would pay for it and nobody would read it. */
ao_site js_here(js_state *js);
ao_site js_site_of_function(js_state *js, JSValue function);

#endif
