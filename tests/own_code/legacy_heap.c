#include "legacy.h"

#include <stdlib.h>
#include <string.h>

static int *session;

void session_open(void) {
    session = calloc(1, sizeof *session);
    int *grown = realloc(session, 1 << 16);
    if (grown) session = grown;
}

void session_close(void) {
    free(session); /* and it is not set to NULL */
}

int session_use(void) {
    return session ? ++*session : 0;
}

char *session_name(void) {
    return strdup("name");
}
