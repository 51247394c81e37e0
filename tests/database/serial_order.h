/* Whether a history is serializable, with PostgreSQL as the judge of what each statement gives. */
#ifndef SERIAL_ORDER_H
#define SERIAL_ORDER_H

#include "history.h"

/* Runs its committed transactions there one by one, and finds the first statement that gives another result.
 */
difference serial_order_compare(const history *history);

#endif
