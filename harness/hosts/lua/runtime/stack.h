/* The call stack of the running Lua code, through the coroutines that have resumed one another. */
#ifndef LUA_STACK_H
#define LUA_STACK_H

#include "kit/source.h"
#include "lua/runtime/state.h"

enum { MAX_STACK_FRAMES = 200 };

typedef struct stack_frame {
    lua_State *thread;
    int level;
    const source *source;
    int line;
} stack_frame;

/* The frames in the model's own files, innermost first. */
typedef struct stack {
    stack_frame frames[MAX_STACK_FRAMES];
    int count;
} stack;

/* `resumed` is a coroutine that is about to go on, or NULL. Nothing is allocated in the state. */
void stack_read(stack *stack, const state *state, lua_State *resumed);
/* Adds "FUNCTION FILE:LINE". */
void stack_add_frame(ao_text *out, const stack *stack, int number);
/* Adds a line for each frame of the running state. False if there is none. */
bool stack_add_running(ao_text *out);

#endif
