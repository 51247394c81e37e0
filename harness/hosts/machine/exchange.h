/* All that a machine asks of the core or tells it: its fault points and its messages. */
#ifndef MACHINE_EXCHANGE_H
#define MACHINE_EXCHANGE_H

#include "machine/machine.h"

typedef enum machine_fault {
    KILL,
    POWER,
    SHORT,
    SWITCH,
    DISK_FULL,
    DISK_ERROR,
    KEEP,
    TEAR,
    UNDELETE
} machine_fault;

/* Like ao_counts(). */
static inline bool machine_counts(const machine *machine) {
    return machine->journal.repeated || ao_counts();
}

/* The answer at the point "CALL OBJECT", or at "CALL" if there is no object. It is 0 outside the node's
 * handlers. */
uint32_t machine_ask(machine *machine, machine_fault fault, const char *call, const char *object,
                     uint32_t count);
/* A crash can follow a message that is an effect. */
void machine_send(machine *machine, ao_node *to, const char *type, const void *payload, size_t size,
                  bool is_effect);

/* Makes the recorded exchanges again. If a fault strikes one, it is false, and the code that made them is to
 * run again: it is told the answers up to there. */
bool journal_repeat(machine *machine);

/* Adds a name that schedules can hold, and that is the same whatever time or chance have put into it. */
void add_plain_name(ao_text *out, const char *name);

#endif
