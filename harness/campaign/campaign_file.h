/* `campaign.json`, from which a campaign resumes or is merged, and the reports beside it. docs/formats.md
 * describes the folder. */
#ifndef CAMPAIGN_CAMPAIGN_FILE_H
#define CAMPAIGN_CAMPAIGN_FILE_H

#include "campaign/finding_list.h"
#include "report/summary.h"

#define CAMPAIGN_FILE "campaign.json"
#define INPUTS_FOLDER "inputs"
#define SCRATCH_PREFIX ".search-"

enum { CAMPAIGN_VERSION = 1, MAX_SHARDS = 10000 };

/* What tells one campaign from another. A zeroed one is empty. */
typedef struct campaign_file {
    text subject; /* the model, its rules and the flags that say what is searched, as `.order` text */
    unsigned shard, shards; /* counted from 1; 0 if it is not a shard */
    bool is_merged;
    bool samples_pins; /* the first release wrote it */
    int lock;
} campaign_file;

void campaign_print_subject(text *out, const schedule *base);

/* Fills a zeroed file and a zeroed summary, and adds the pins with their counts. */
bool campaign_file_parse(const json_t *saved, campaign_file *file, summary *summary, entries *known,
                         problem *problem);
bool campaign_file_read(const char *folder, campaign_file *file, summary *summary, entries *known,
                        problem *problem);

/* Takes the findings folder for this process, and resumes what it holds. False if that is another campaign.
 */
bool campaign_file_open(campaign_file *file, finding_list *list, summary *summary, problem *problem);
/* Only takes it, and clears away what a killed process left. */
bool campaign_file_lock(campaign_file *file, const char *folder, problem *problem);
/* Writes the counts, the file and the reports. */
bool campaign_file_save(const campaign_file *file, const finding_list *list, const summary *summary,
                        problem *problem);
void campaign_file_close(campaign_file *file);

#endif
