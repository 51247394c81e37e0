/* Notices a call into hosted code that takes long. Counting instructions costs an interpreter about a quarter
 * of its speed, so a search starts to count only then. */
#ifndef KIT_WATCHDOG_H
#define KIT_WATCHDOG_H

/* `interrupt` is then called, from a signal handler, with what has been watched for some 20 ms of CPU time.
 */
void watchdog_start(void (*interrupt)(void *watched));
/* Returns what was being watched. Either may be NULL. */
void *watchdog_watch(void *watched);

#endif
