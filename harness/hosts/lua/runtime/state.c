/* Enters and leaves Lua states, and turns errors, endless loops and runaway memory into endings. */
#include "lua/runtime/state.h"

#include "kit/coverage.h"
#include "kit/watchdog.h"
#include "lua/runtime/c_modules.h"
#include "lua/runtime/origin.h"
#include "lua/runtime/place.h"

#include <anyorder/interpreter.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { INSTRUCTIONS_PER_HOOK = 1000, COLLECTOR_PAUSE_PERCENT = 400, MAX_LIBRARY_LINES = 100000 };

limits the_limits = {.memory_mb = 256, .instructions = 50000000};
state *running_state;
static const char spare_key;

void state_abandon(state *state) {
    state->is_abandoned = true;
    _longjmp(*state->exit_point, 1);
}

static ao_text *begin_ending(lua_State *lua, ao_ending kind, const char *property, ao_site site) {
    return ending_begin(&state_of(lua)->ending, kind, property, site);
}

static _Noreturn void end_with_traceback(lua_State *lua) {
    place_add_traceback(&state_of(lua)->ending, lua);
    state_abandon(state_of(lua));
}

void mistake(lua_State *lua, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ao_text_vformat(begin_ending(lua, AO_MISTAKE, NULL, place_of_caller(lua)), format, arguments);
    va_end(arguments);
    const state *state = state_of(lua);
    if (state->inspected && state->inspected == state->exit_point)
        luaL_error(lua, "%s", state->ending.message.bytes);
    state_abandon(state_of(lua));
}

void mistake_at(lua_State *lua, ao_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ao_text_vformat(begin_ending(lua, AO_MISTAKE, NULL, site), format, arguments);
    va_end(arguments);
    state_abandon(state_of(lua));
}

void mistake_about_file(lua_State *lua, ao_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ao_text_vformat(begin_ending(lua, AO_MISTAKE, NULL, site), format, arguments);
    va_end(arguments);
    state_of(lua)->ending.names_file = true;
    state_abandon(state_of(lua));
}

static void check_memory(lua_State *lua) {
    if (!state_of(lua)->arena.refused_size) return;
    ao_text_format(begin_ending(lua, AO_DIED, "out-of-memory", place_of_caller(lua)),
                   "Lua needs more than %" PRId64 " MiB; if that is right, raise the model's max_memory_mb",
                   the_limits.memory_mb);
    end_with_traceback(lua);
}

static int end_with_error(lua_State *lua) {
    check_memory(lua);
    origin_end(lua);
    state_abandon(state_of(lua));
}

static void hook(lua_State *lua, lua_Debug *event);

static void pass_line(lua_State *lua, lua_Debug *event) {
    const state *state = state_of(lua);
    if (state->notes_lines) place_note_line(lua, event);
    if (state->on_line && state->phase == IN_HANDLER)
        state->on_line(lua, place_of_line(lua, event));
    else if (!state->notes_lines)
        lua_sethook(lua, hook, lua_gethookmask(lua) & ~LUA_MASKLINE, INSTRUCTIONS_PER_HOOK);
}

static void hook(lua_State *lua, lua_Debug *event) {
    if (event->event == LUA_HOOKLINE) {
        pass_line(lua, event);
        return;
    }
    check_memory(lua);
    if ((state_of(lua)->instructions_left -= INSTRUCTIONS_PER_HOOK) >= 0) return;
    ao_text_format(begin_ending(lua, AO_HUNG, "endless-loop", place_of_caller(lua)),
                   "Lua ran %" PRId64 " instructions in one call; if that is right, raise the model's "
                   "max_instructions",
                   the_limits.instructions);
    end_with_traceback(lua);
}

void state_count_instructions(lua_State *thread) {
    lua_sethook(thread, hook, lua_gethookmask(thread) | LUA_MASKCOUNT, INSTRUCTIONS_PER_HOOK);
}

void state_watch_lines(lua_State *coroutine) {
    const state *state = state_of(coroutine);
    if (!state->on_line || state->phase != IN_HANDLER) return;
    if (!(lua_gethookmask(coroutine) & LUA_MASKLINE))
        lua_sethook(coroutine, hook, lua_gethookmask(coroutine) | LUA_MASKLINE, INSTRUCTIONS_PER_HOOK);
    if (lua_status(coroutine) != LUA_YIELD) return;
    ao_site site = place_of_caller(coroutine);
    state->on_line(coroutine, place_is_own(site) ? site : (ao_site){0});
}

static void place_step(lua_State *thread, ao_site site) {
    state *state = state_of(thread);
    if (site.file) ao_place_step(site);
    if (site.file || ++state->library_lines == MAX_LIBRARY_LINES) state->on_line = NULL;
}

void state_keep_site(state *state) {
    if (state->on_line == place_step) state->on_line = NULL;
}

/* Lua allows this in a signal handler. */
static void start_counting(void *watched) {
    const state *state = watched;
    state_count_instructions(state->main);
    state_count_instructions(state->spare);
}

/* A coroutine inherits the hook of the one that makes it. */
static void set_hooks(state *state, phase phase) {
    bool is_searching = phase != IN_FILE && phase != IN_TEST && !ao_tracing();
    state->notes_lines = coverage_is_wanted();
    int mask = state->notes_lines ? LUA_MASKCOUNT | LUA_MASKLINE : is_searching ? 0 : LUA_MASKCOUNT;
    lua_sethook(state->main, hook, mask, INSTRUCTIONS_PER_HOOK);
    lua_sethook(state->spare, hook, mask, INSTRUCTIONS_PER_HOOK);
    if (!mask) watchdog_start(start_counting);
    place_forget_addresses();
}

void state_renew_spare(state *state) {
    if (state->spare) state_count_instructions(state->spare);
    state->spare = lua_newthread(state->main);
    lua_rawsetp(state->main, LUA_REGISTRYINDEX, &spare_key);
}

void state_open(state *state) {
    arena_open(&state->arena, (size_t)the_limits.memory_mb << 20);
    state->main = must_have(lua_newstate(arena_resize, &state->arena));
    *(struct state **)lua_getextraspace(state->main) = state;
    lua_atpanic(state->main, end_with_error);
    state_renew_spare(state);
}

void state_close(state *state) {
    c_modules_close(state);
    arena_close(&state->arena);
    ao_text_free(&state->ending.message);
}

void state_save(state *state) {
    if (state->is_abandoned) return;
    lua_gc(state->main, LUA_GCSETPAUSE, COLLECTOR_PAUSE_PERCENT);
    lua_gc(state->main, LUA_GCCOLLECT, 0);
    arena_save(&state->arena);
    c_modules_save(state);
    state->saved_spare = state->spare;
    state->is_used = false;
}

void state_restore(state *state) {
    if (!state->is_used || !state->arena.saved_size) return;
    arena_restore(&state->arena);
    c_modules_restore(state);
    state->spare = state->saved_spare;
    state->is_used = state->is_abandoned = false;
}

bool state_try(state *state, phase phase, state_work *work, void *argument) {
    if (state->is_abandoned) return false;
    if (!state->is_used) set_hooks(state, phase);
    state->is_used = true;
    jmp_buf exit_point, *outer_exit_point = state->exit_point;
    enum phase outer_phase = state->phase;
    int top = lua_gettop(state->main);
    if (!outer_exit_point) state->instructions_left = the_limits.instructions;
    state->entries += !outer_exit_point;
    state->exit_point = &exit_point;
    state->phase = phase;
    struct state *outer_watched = watchdog_watch(state), *outer = running_state;
    running_state = state;
    if (!_setjmp(exit_point)) {
        if (outer_exit_point) luaL_checkstack(state->main, LUA_MINSTACK, NULL);
        work(state->main, argument);
        check_memory(state->main);
        lua_settop(state->main, top);
    }
    watchdog_watch(outer_watched);
    running_state = outer;
    state->exit_point = outer_exit_point;
    state->phase = outer_phase;
    /* Its world may not run again for long, and each scenario has one. */
    if (state->arena.refused_size && state->arena.saved_size && !outer_exit_point)
        arena_restore(&state->arena);
    return !state->is_abandoned;
}

bool state_run(state *state, phase phase, state_work *work, void *argument) {
    if (state->is_abandoned) return false;
    if (phase == IN_HANDLER && !state->on_line && ao_tracing()) {
        state->on_line = place_step;
        state->library_lines = 0;
    }
    bool went_well = state_try(state, phase, work, argument);
    if (phase == IN_HANDLER) state_keep_site(state);
    if (went_well) return true;
    ending_end_run(&state->ending, (ao_site){0});
    return false;
}

void state_call(lua_State *lua, int arguments, int results) {
    int handler = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, end_with_error);
    lua_insert(lua, handler);
    if (lua_pcall(lua, arguments, results, handler) != LUA_OK) end_with_error(lua);
    lua_remove(lua, handler);
}

bool state_resume(lua_State *coroutine, lua_State *from, int arguments) {
    state_watch_lines(coroutine);
#if LUA_VERSION_NUM >= 504
    int results;
    int status = lua_resume(coroutine, from, arguments, &results);
#else
    int status = lua_resume(coroutine, from, arguments);
    int results = lua_gettop(coroutine);
#endif
    if (status != LUA_OK && status != LUA_YIELD) end_with_error(coroutine);
    if (results) lua_pop(coroutine, results);
    return status == LUA_OK;
}
