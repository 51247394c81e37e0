/* The subcommands that Lua adds. Each returns whether it passed. */
#ifndef LUA_SUBCOMMANDS_H
#define LUA_SUBCOMMANDS_H

#include "kit/test.h"

bool test_main(ao_invocation *invocation);
bool globals_main(ao_invocation *invocation);

#endif
