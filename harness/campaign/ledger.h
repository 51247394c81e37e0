/* The findings of a search, one for each cause, and the pinned bugs that are no news. Both are JSON objects:
 * those of failure_to_json(), with "cause", "count" and "report". docs/formats.md lists their fields. */
#ifndef CAMPAIGN_LEDGER_H
#define CAMPAIGN_LEDGER_H

#include "base/table.h"
#include "campaign/findings.h"
#include "report/overview.h"

enum { MAX_FINDINGS = 200 };

typedef struct ledger {
    const program *program;
    const char *out;
    bool is_lasting; /* each finding's folder gets a `finding.json`, from which a later search resumes */
    json_t *findings, *pins;
    table by_signature, by_place; /* the finding or pin that a suspect group's last sample turned out to be */
} ledger;

ledger ledger_create(const program *program, const char *out, bool is_lasting);
void ledger_free(ledger *ledger);
/* Findings that have not been fixed since. */
size_t ledger_open_count(const ledger *ledger);

/* `finding` is a seed that fails as it is pinned to, and has its file. */
void ledger_add_pin(ledger *ledger, const finding *finding);
/* The first of the findings or pins with this place and, unless `part` is NULL, that part of the cause too.
 */
json_t *ledger_find(const json_t *entries, const json_t *cause, const char *part);

/* Enters a finding that is in its folder, in place of `entry` or as a new one if that is NULL. */
json_t *ledger_enter(ledger *ledger, json_t *entry, const finding *finding);
/* Removes an entry that no suspect group refers to yet, and its folder. */
void ledger_remove(ledger *ledger, json_t *entry);
/* Writes its `finding.json`, if the ledger is lasting. */
bool ledger_save(const ledger *ledger, const json_t *entry, problem *problem);

/* Adds the findings in the folders below `out` to the array, with their files named from there. */
bool ledger_read(json_t *findings, const char *out, problem *problem);

void entry_count(json_t *entry, uint64_t more);
/* Whether it has fewer faults, or as many and fewer commands. One that was shrunk beats one that was not. */
bool entry_is_shorter(const json_t *entry, const json_t *other);

#endif
