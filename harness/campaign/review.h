/* Asks what contract each scenario of a search came out with. */
#ifndef CAMPAIGN_REVIEW_H
#define CAMPAIGN_REVIEW_H

#include "report/summary.h"
#include "schedule/schedule.h"
#include "worker/program.h"

/* Gives the summary the contracts and the warnings of the context's scenario, or of all. It takes a reference
 * run of each, so it does nothing after a search in which none ended. */
void review_contracts(summary *summary, const program *program, const context *base);

#endif
