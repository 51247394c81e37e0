/* Joins the folders of a campaign's shards into one. */
#ifndef CAMPAIGN_MERGE_H
#define CAMPAIGN_MERGE_H

#include "campaign/campaign_file.h"

/* Fills the ledger, its folder and a summary that has only its model. The order of the folders does not
 * matter. */
bool merge_campaigns(const char *const *folders, size_t count, ledger *ledger, summary *summary,
                     problem *problem);

#endif
