/* Makes and releases the Lua states of a world. */
#include "cast.h"

#include "data_files.h"
#include "model.h"
#include "modules.h"

#include <stdlib.h>

static cast *casts;

static void release_node(node *node) {
    for (handler *each = node->handlers, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    state_close(&node->state);
    free(node);
}

static void release(void *released) {
    cast *cast = released, **link = &casts;
    while (*link != cast) link = &(*link)->next;
    *link = cast->next;
    for (node *each = cast->nodes, *next; each; each = next) {
        next = each->next;
        release_node(each);
    }
    for (check *each = cast->checks, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    buffer_free(&cast->databases);
    buffer_free(&cast->overrides_used);
    state_close(&cast->director);
    free(cast);
}

static cast *current_cast(void) {
    cast *cast = casts;
    while (cast && cast->world != ao_current_world()) cast = cast->next;
    return cast;
}

static void call_setup(lua_State *lua, int owner) {
    if (lua_getfield(lua, owner, "setup") == LUA_TFUNCTION) state_call(lua, 0, 0);
}

void cast_rehearse(lua_State *lua) {
    state *state = state_of(lua);
    model_push(lua);
    state->phase = IN_SETUP;
    int model = lua_gettop(lua);
    call_setup(lua, model);
    if (!state->cast->scenario) return;
    lua_getfield(lua, model, "scenarios");
    lua_geti(lua, -1, state->cast->scenario);
    int scenario = lua_gettop(lua);
    call_setup(lua, scenario);
    if (!state->node && lua_getfield(lua, scenario, "workload") == LUA_TFUNCTION)
        state->cast->workload = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void rehearse_director(lua_State *lua, void *unused) {
    (void)unused;
    cast_rehearse(lua);
    require_overrides_used(lua);
}

void cast_set_up(ao_world *world) {
    cast *cast = must_have(calloc(1, sizeof *cast));
    *cast = (struct cast){
        .director.cast = cast, .scenario = *(const int *)ao_user(), .world = world, .next = casts};
    casts = cast;
    ao_on_destroy(world, release, cast);
    state_open(&cast->director);
    state_run(&cast->director, IN_FILE, rehearse_director, NULL);
    state_save(&cast->director);
}

bool cast_direct(cast *cast, phase phase, state_work *work, void *argument) {
    if (!cast->director.way_out) state_restore(&cast->director);
    return state_run(&cast->director, phase, work, argument);
}

static void call_workload(lua_State *lua, void *unused) {
    (void)unused;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, state_of(lua)->cast->workload);
    state_call(lua, 0, 0);
}

void cast_list_workload(ao_world *world) {
    (void)world;
    cast_direct(current_cast(), IN_WORKLOAD, call_workload, NULL);
}

node *cast_find_node(lua_State *lua, const char *name) {
    static buffer names;
    const cast *cast = current_cast();
    if (!cast || !cast->nodes) mistake(lua, "there is no node \"%s\", because no script is open", name);
    buffer_clear(&names);
    for (node *node = cast->nodes; node; node = node->next) {
        if (!strcmp(node->name, name)) return node;
        buffer_add(&names, &node->name, sizeof node->name);
    }
    mistake(lua, "there is no Lua node \"%s\"; did you mean \"%s\"?", name,
            ao_nearest(name, (const char *const *)names.bytes, names.size / sizeof name));
}
