/* Joins the folders of a campaign's shards into one. */
#ifndef CAMPAIGN_MERGE_H
#define CAMPAIGN_MERGE_H

#include "campaign/campaign_file.h"

/* Fills the list of findings, its folder and a summary that has only its model. The order of the folders does
 * not matter. */
bool merge_campaigns(const char *const *folders, size_t count, finding_list *list, summary *summary,
                     problem *problem);

#endif
