/* Follows the chain of coroutines. Whatever resumes one is a C function with it as its first argument, so the
 * chain can be read off the stacks, and a run with no trace pays nothing for it. */
#include "lua/runtime/stack.h"

#include "lua/runtime/chunk.h"

/* Lua itself lets no more coroutines than this resume one another. */
enum { MAX_CHAIN = 200, MAX_LEVELS_SEARCHED = 1000, MAX_FRAMES_SHOWN = 48 };

static bool is_active(lua_State *thread) {
    lua_Debug frame;
    return lua_status(thread) == LUA_OK && lua_getstack(thread, 0, &frame);
}

/* The active coroutine that the thread's innermost call has as its first argument, or NULL. */
static lua_State *resumed_by(lua_State *thread) {
    lua_Debug frame;
    if (!lua_getstack(thread, 0, &frame) || !lua_getinfo(thread, "S", &frame) || *frame.what != 'C' ||
        !lua_getlocal(thread, &frame, 1))
        return NULL;
    lua_State *argument = lua_tothread(thread, -1);
    lua_pop(thread, 1);
    return argument && is_active(argument) ? argument : NULL;
}

static bool is_among(const lua_State *thread, lua_State *const *chain, int count) {
    for (int at = 0; at < count; at++)
        if (chain[at] == thread) return true;
    return false;
}

static void read_frames(stack *stack, lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; level < MAX_LEVELS_SEARCHED && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sl", &frame);
        const source *source = source_of_chunk(frame.source);
        if (!source || source->is_built_in) continue;
        if (stack->count == MAX_STACK_FRAMES) return;
        stack->frames[stack->count++] = (stack_frame){thread, level, source, frame.currentline};
    }
}

void stack_read(stack *stack, const state *state, lua_State *resumed) {
    lua_State *chain[MAX_CHAIN + 1];
    int count = 0;
    for (lua_State *thread = is_active(state->spare) ? state->spare : state->main;
         thread && count < MAX_CHAIN && !is_among(thread, chain, count); thread = resumed_by(thread))
        chain[count++] = thread;
    if (resumed && !is_among(resumed, chain, count)) chain[count++] = resumed;
    stack->count = 0;
    while (count--) read_frames(stack, chain[count]);
}

void stack_add_frame(ao_text *out, const stack *stack, int number) {
    const stack_frame *own = &stack->frames[number];
    lua_Debug frame;
    lua_getstack(own->thread, own->level, &frame);
    lua_getinfo(own->thread, "Sn", &frame);
    if (frame.name && *frame.name != '?')
        ao_text_format(out, "%.*s", (int)strcspn(frame.name, "\n"), frame.name);
    else if (frame.linedefined)
        ao_text_format(out, "(function of line %d)", frame.linedefined);
    else
        ao_text_add(out, "(top level)");
    ao_text_format(out, " %s:%d", own->source->path, own->line);
    if (number && own[-1].thread != own->thread) ao_text_add(out, ", which resumed the coroutine above");
}

bool stack_add_running(ao_text *out) {
    static stack stack;
    if (!running_state) return false;
    if (running_state->is_abandoned) return true;
    stack_read(&stack, running_state, NULL);
    for (int at = 0; at < stack.count && at < MAX_FRAMES_SHOWN; at++) {
        if (at) ao_text_add(out, "\n");
        stack_add_frame(out, &stack, at);
    }
    if (stack.count > MAX_FRAMES_SHOWN) ao_text_add(out, "\n...");
    return true;
}
