/* Prints the variables of a stopped frame, and expressions over them. */
#ifndef LUA_INSPECT_H
#define LUA_INSPECT_H

#include "lua/runtime/stack.h"

/* Its locals, and then its function's upvalues. */
void inspect_print_variables(const stack_frame *frame);
/* The expression may call functions, but it cannot act for the node. An error in it is printed. */
void inspect_print_expression(const stack_frame *frame, const char *expression);

#endif
