/* Gives an interpreter its arena. */
#ifndef JS_MEMORY_H
#define JS_MEMORY_H

#include "js/runtime/state.h"

JSRuntime *js_new_runtime(js_state *js);
void js_restore_memory(js_state *js);
void js_close_memory(js_state *js);

#endif
