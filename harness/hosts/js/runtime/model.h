/* The model that a file exports. */
#ifndef JS_MODEL_H
#define JS_MODEL_H

#include "js/load/unit.h"
#include "js/runtime/state.h"

#include "kit/test.h"

const ao_model *js_model_load(const char *path, ao_text *problem);
/* Loads the library into a state that has just been opened, runs the file, and gives its default export. */
JSValue js_model_run_file(js_state *js);
/* Gives the value of the script. */
JSValue js_run_unit(js_state *js, const unit *unit);
/* Calls a function that may be `async`, but has nothing to wait for outside its own code. */
JSValue js_call_to_end(js_state *js, JSValue function, int count, JSValue *arguments);

extern const test_runner js_test_runner;

#endif
