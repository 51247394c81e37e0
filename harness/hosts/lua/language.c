/* What Lua adds to the command-line tool. */
#include "lua/runtime/model.h"
#include "lua/runtime/subcommands.h"

static const ao_subcommand subcommands[] = {
    TEST_SUBCOMMAND,
    {"globals", "[PATH...] [skeleton=FILE]",
     "List the globals and methods that Lua files use and nothing defines; can write stubs", globals_main},
    {0}};

const ao_language language_lua = {.name = "Lua",
                                  .version = LUA_RELEASE,
                                  .extensions = ".lua",
                                  .variable = "ANYORDER_LUA_FILE",
                                  .load = model_load,
                                  .subcommands = subcommands,
                                  .user = &lua_test_runner};
