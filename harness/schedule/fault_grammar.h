/* Reads and prints fault lines by their rows' grammars, and reads event names. */
#ifndef SCHEDULE_FAULT_GRAMMAR_H
#define SCHEDULE_FAULT_GRAMMAR_H

#include "schedule/fault.h"
#include "schedule/scanner.h"

/* A message, or a node's timer, command or start. */
bool scan_event(scanner *scanner, event_id *event);
/* The rest of a fault whose kind is set. */
bool scan_fault(scanner *scanner, fault *fault);
/* The points at which a host's grammar strikes; 0 if it is no such grammar. */
unsigned grammar_points(const char *grammar);

#endif
