/* The model that a Lua file describes. */
#ifndef LUA_MODEL_H
#define LUA_MODEL_H

#include "state.h"

/* How child processes, and engines that are run by hand, learn the file. */
#define MODEL_VARIABLE "ANYORDER_LUA_FILE"

/* NULL if the file has a mistake, which is then added to `problem`. */
const ao_model *model_load(const char *path, buffer *problem);
/* Opens the environment of a new state, runs the model's file in it, and pushes what that returns. */
void model_push(lua_State *lua);
/* Adds "FILE:LINE: MESSAGE". */
void model_add_ending(buffer *out, const ending *ending);

#endif
