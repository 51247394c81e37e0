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

/* The next input: news from the plain build, or else a mutation of this one. Returns its size. */
size_t anyorder_target_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed);
/* Tells that the last run reached code that none had before. */
void anyorder_target_discover(void);

#endif
