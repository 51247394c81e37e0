/* The subcommands that Lua adds. Each returns whether it passed. */
#ifndef LUA_SUBCOMMANDS_H
#define LUA_SUBCOMMANDS_H

#include "kit/test.h"

extern const test_runner lua_test_runner;
bool globals_main(ao_invocation *invocation);

#endif
