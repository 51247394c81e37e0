/* Reads fault lines and event names. */
#ifndef SCHEDULE_FAULT_SCAN_H
#define SCHEDULE_FAULT_SCAN_H

#include "schedule/fault.h"
#include "schedule/scanner.h"

/* A message, or a node's timer, command or start. */
bool scan_event(scanner *scanner, event_id *event);
/* The rest of a fault whose kind is set. */
bool scan_fault(scanner *scanner, fault *fault);

#endif
