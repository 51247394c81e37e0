/* Takes a suspect to its cause: confirms it, saves it, shrinks it, and enters it in the list of findings. */
#ifndef CAMPAIGN_TRIAGE_H
#define CAMPAIGN_TRIAGE_H

#include "campaign/finding_list.h"

typedef struct triage_listener {
    void (*shrinking)(void *user, const finding *finding);
    void (*found)(void *user,
                  const finding *finding); /* one with a new cause, which is whole in its folder */
    void *user;
} triage_listener;

typedef struct triage {
    finding_list *findings;
    triage_listener listener;
    const void *input; /* that led to the failure, or NULL */
    size_t size;
    entry *entry; /* the result: its finding or its pin */
} triage;

/* `finding` is an examined failure. False if it could not be saved, though it has been told and entered. */
bool triage_failure(triage *triage, finding *finding, problem *problem);

/* Runs each finding again, since the code may have changed: brings its line and its reports up to date, and
 * shrinks it if that was cut short. A campaign that `resumes` also notes if it is fixed or pinned by now. */
bool triage_again(finding_list *list, bool resumes, problem *problem);

#endif
