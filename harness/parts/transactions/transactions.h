/* What the database node calls when it has an isolation level. */
#ifndef PARTS_TRANSACTIONS_H
#define PARTS_TRANSACTIONS_H

#include "../database.h"

/* Sets the database's engine, and runs the schema. False comes with a mistake. */
bool engine_open(database *database, ao_database_config config);
void engine_close(engine *engine);
/* Forgets the last run, and undoes its commits unless SQLite has been restored. */
void engine_start_over(engine *engine, bool is_restored);
void engine_crash(engine *engine);
/* The node's start callback. */
void engine_start(ao_node *node);
/* Takes a valid request. */
void engine_receive(engine *engine, const ao_message *message, const value_list *payload);
/* False if it is none of the engine's timers. */
bool engine_take_timer(engine *engine, const ao_message *message);

/* When the running statement's transaction began, by the calendar; false if none is running. */
bool engine_time(const engine *engine, int64_t *time_us);
/* A statement that is run again must get the numbers that it drew before. `source` tells kinds of draw
 * apart. The first call gives the next such number, if there is one; if not, draw one and note it. */
bool draws_repeat(engine *engine, const void *source, int64_t *value);
void draws_note(engine *engine, const void *source, int64_t value);

#define SEQUENCE_KEY "sequence "
void sequences_save(const engine *engine, ao_snapshot *out);
/* Gives them the values that the schema left, also for the start of runs. */
void sequences_rewind(engine *engine);
/* Sets what the sequence gives next. Returns why it cannot, or NULL. */
const char *sequences_load(engine *engine, const char *name, const char *next);
/* Has runs start with the values that they now have. */
void sequences_mark_start(engine *engine);

#endif
