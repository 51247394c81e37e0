/* Tells the model's stack frames from those of the harness, the sanitizers and the C library. */
#ifndef BASE_FRAME_H
#define BASE_FRAME_H

#include <stdbool.h>

/* `frame` is a line of a symbolized stack, which ends in "FILE:LINE" or "FILE:LINE:COLUMN" if it has a
 * source. */
bool frame_is_models(const char *frame);
/* Where the path starts in such a line. NULL if it has no source. */
const char *frame_source(const char *frame);

#endif
