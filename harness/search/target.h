/* What the libFuzzer and AFL++ entry points call. With the mutator, these are the only symbols besides the
 * public API that the library exports. */
#ifndef SEARCH_TARGET_H
#define SEARCH_TARGET_H

#include "search/fuzzer.h"
#include "sim/loaded_code.h"

/* Joins the campaign that started the process. Under a stock engine's own command there is none: then
 * ANYORDER_SCENARIO and ANYORDER_SET (KEY=VALUE, with ";" between several) stand in for the flags. */
void anyorder_target_start(const ao_model *model, guide guide);
/* False once the campaign wants no more runs. With no campaign, a failure is printed and aborts. */
bool anyorder_target_run(const void *bytes, size_t size);

#endif
