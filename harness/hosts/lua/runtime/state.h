/* A Lua state that can be reset, and the one way in and out of it.
 *
 * Any uncaught error, endless loop or misuse abandons the state by longjmp(), past every pcall. That is safe
 * because nothing enters it again until its memory has been copied back. */
#ifndef LUA_STATE_H
#define LUA_STATE_H

#include "kit/arena.h"
#include "kit/ending.h"
#include "kit/memory.h"

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>

/* What the Lua code is being run for. Each function of the API names those that it belongs in. */
typedef enum phase {
    IN_FILE = 1,
    IN_SETUP = 2,
    IN_NODE = 4, /* the function given to ao.add_node */
    IN_WORKLOAD = 8,
    IN_HANDLER = 16,
    IN_CHECK = 32, /* also `fields` and `ready` */
    IN_TEST = 64,
    IN_WORLD = IN_SETUP | IN_NODE | IN_WORKLOAD | IN_HANDLER | IN_CHECK,
    ANYWHERE = IN_FILE | IN_WORLD | IN_TEST
} phase;

typedef struct limits {
    int64_t memory_mb, instructions;
} limits;
extern limits the_limits;

/* Is told of each line that a handler runs, and of the line at which a coroutine goes on. The site is empty
 * in a library. */
typedef void line_watcher(lua_State *thread, ao_site site);

typedef struct state {
    arena arena;
    lua_State *main;
    lua_State *spare, *saved_spare; /* the coroutine that the next handler runs in */
    phase phase;
    int64_t instructions_left;
    uint64_t entries; /* how often it has been called from outside */
    jmp_buf *exit_point;
    bool is_used, is_abandoned;
    bool is_rehearsing, has_needed_run; /* a call that needs a run then raises an error, and is noted */
    jmp_buf *inspected; /* the `exit_point` under which the debugger evaluates; a mistake is an error there */
    bool notes_lines;   /* for coverage */
    line_watcher *on_line; /* or NULL */
    int library_lines;     /* that this step has run before any of the model's own */
    struct c_module *c_modules;
    ending ending;
    struct world *world; /* NULL outside a world */
    struct node *node;   /* NULL unless it is a node's */
} state;

/* The one that was entered last. */
extern state *running_state;

static inline state *state_of(lua_State *lua) {
    return *(state **)lua_getextraspace(lua);
}

/* It has no libraries yet. */
void state_open(state *state);
void state_close(state *state);
void state_save(state *state);
void state_restore(state *state);

typedef void state_work(lua_State *lua, void *argument);
/* Does the work on the main thread, and leaves its stack as it was. False if the state is abandoned. */
bool state_try(state *state, phase phase, state_work *work, void *argument);
/* The same inside a world, whose run is ended if the work fails. */
bool state_run(state *state, phase phase, state_work *work, void *argument);

/* Calls the function below its arguments. */
void state_call(lua_State *lua, int arguments, int results);
/* The same in a coroutine, or resumes one. Returns whether it finished. */
bool state_resume(lua_State *coroutine, lua_State *from, int arguments);
/* Call it before a coroutine is resumed, so that `on_line` learns of its lines. */
void state_watch_lines(lua_State *coroutine);
/* In a traced run, a step is placed at the first line that it runs outside libraries. This keeps its
 * handler's site instead. */
void state_keep_site(state *state);
/* The watchdog knows only the main and the spare coroutine, so each other one always counts. */
void state_count_instructions(lua_State *thread);
/* Replaces the spare coroutine, once a handler is waiting in it. */
void state_renew_spare(state *state);

/* Leaves the state, whose ending has been filled in. */
_Noreturn void state_abandon(state *state);
/* The model misused the host. */
_Noreturn void mistake(lua_State *lua, const char *format, ...) AO_PRINTF(2, 3);
_Noreturn void mistake_at(lua_State *lua, ao_site site, const char *format, ...) AO_PRINTF(3, 4);
/* The same with a message that names the file that it is about. */
_Noreturn void mistake_about_file(lua_State *lua, ao_site site, const char *format, ...) AO_PRINTF(3, 4);

#endif
