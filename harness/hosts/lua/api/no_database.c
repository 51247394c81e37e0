/* Takes the place of database.c in a build without SQLite. */
#include "lua/api/database.h"
#include "lua/api/modules.h"

static int refuse(lua_State *lua) {
    mistake(lua, "this anyorder has no database node; build it again with SQLite installed");
}

void database_push_reply(lua_State *lua, const ao_message *reply) {
    (void)reply;
    refuse(lua);
}

const api_function database_functions[] = {
    {"add_database", refuse, ANYWHERE}, {"sql_send", refuse, ANYWHERE}, {"sql_read", refuse, ANYWHERE}, {0}};
