/* Runs the NODE_SOURCES of anyorder_add_model() unmodified. docs/own-code.md tells what is simulated, and the
 * limits. */
#ifndef ANYORDER_ISOLATE_H
#define ANYORDER_ISOLATE_H

#include <anyorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the node its own copy of those sources' globals and its own heap, both reset for each run and by a
 * crash. Call it in set-up for every node that runs them. Returns the node. */
ao_node *ao_isolate(ao_node *node);

/* The model defines ao_wrap_NAME for each NAME after WRAP, and the node sources call that instead. Where they
 * define NAME themselves, the model can declare and call ao_real_NAME. Their `main` is always there: */
int ao_real_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
