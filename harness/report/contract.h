/* The contracts that a search ran under, and the warnings about them, as text. */
#ifndef REPORT_CONTRACT_H
#define REPORT_CONTRACT_H

#include "base/json.h"

/* Each takes the list that the JSON has under its name, or NULL. */
void print_contracts(text *out, const json_t *contracts);
void print_warnings(text *out, const json_t *warnings);

#endif
