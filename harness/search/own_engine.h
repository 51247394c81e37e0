/* The engines that need no instrumentation. */
#ifndef SEARCH_OWN_ENGINE_H
#define SEARCH_OWN_ENGINE_H

#include <anyorder.h>

/* Makes inputs for the inherited engine page, until there is no more to do. */
int own_engine_main(const ao_model *model);

#endif
