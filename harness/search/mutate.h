/* Makes and mutates inputs. It is bytes to bytes and knows no model, so it serves every engine. */
#ifndef SEARCH_MUTATE_H
#define SEARCH_MUTATE_H

#include "search/input.h"

typedef enum strategy { STRATEGY_PORTFOLIO, STRATEGY_UNIFORM, STRATEGIES } strategy;
extern const char *const strategy_names[STRATEGIES + 1]; /* ends with NULL */

/* Adds fresh faults to an input that has its context record. */
void input_add_faults(input *input, strategy strategy, uint64_t *random);

/* Adds noise from that step on, often with the recipe that was in force. */
void input_add_branch(input *input, uint32_t step, uint64_t *random);

/* Mutates in place and returns the new size, at most `room`. */
size_t anyorder_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed);

#endif
