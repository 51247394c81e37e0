/* Gives the commands of an application's own log to the nodes that handle them. */
#ifndef CLI_ADDRESSEES_H
#define CLI_ADDRESSEES_H

#include "cli/invocation.h"

/* It does nothing if every command has its node. */
bool addressees_find(const invocation *invocation, context *context, problem *problem);

#endif
