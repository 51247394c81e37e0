/* The Lua states of one world.
 *
 * Each of them runs the model's file and its set-up functions. Only the director's declarations reach the
 * harness; a node's state goes on to run that node's function. So no state shares anything with another. */
#ifndef LUA_CAST_H
#define LUA_CAST_H

#include "state.h"

typedef struct handler {
    struct node *node;
    const char *type;
    ao_site site;
    int function, ready; /* references in the registry, like all such members; 0 for none */
    bool optional, takes_payload_only;
    struct handler *next;
} handler;

typedef struct node {
    state state;
    const char *name;
    ao_node *handle;
    int function, start, fields;
    ao_site fields_site;
    uint64_t last_command; /* the id of the last whose handler began; it outlives a crash */
    handler *handlers;
    struct node *next;
} node;

/* Each state keeps the functions of the checks in a list, in the order that they are declared. */
typedef struct check {
    struct cast *cast;
    lua_Integer number;
    struct check *next;
} check;

typedef struct cast {
    state director;
    int scenario; /* counted from 1; 0 if the model lists none */
    int workload;
    node *nodes;
    check *checks;
    buffer databases;      /* their interned names */
    buffer overrides_used; /* the interned keys that a table took */
    struct cast *next;
    ao_world *world;
} cast;

/* The callbacks of a scenario, whose `user` points to its number. */
void cast_set_up(ao_world *world);
void cast_list_workload(ao_world *world);

/* Runs the model's file and set-up functions in a state that has just been opened. */
void cast_rehearse(lua_State *lua);
/* Runs work in the director, which starts afresh each time. */
bool cast_direct(cast *cast, phase phase, state_work *work, void *argument);
/* The Lua node of that name in the current world. Any other name is a mistake. */
node *cast_find_node(lua_State *lua, const char *name);

#endif
