/* The model that a Lua file describes. */
#ifndef LUA_MODEL_H
#define LUA_MODEL_H

#include "lua/runtime/state.h"

/* NULL if the file has a mistake, which is then added to `problem`. */
const ao_model *model_load(const char *path, ao_text *problem);
/* Opens the environment of a new state, runs the model's file in it, and pushes what that returns. */
void model_push(lua_State *lua);

#endif
