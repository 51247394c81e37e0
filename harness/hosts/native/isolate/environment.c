/* Keeps the environment that the tool was started in from node code, so that a run goes the same way
 * anywhere. */
#include "isolate.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static char **inherited;

/* The C and C++ libraries read these themselves, so they are set for the whole process. */
__attribute__((constructor(101))) static void fix_environment(void) {
    size_t count = 0;
    while (environ[count]) count++;
    inherited =
        memcpy(ao_allocate(NULL, (count + 1) * sizeof *environ), environ, (count + 1) * sizeof *environ);
    setenv("TZ", "UTC0", 1);
    setenv("LC_ALL", "C", 1);
    unsetenv("POSIXLY_CORRECT");
    tzset();
}

/* Only what the model has set is there. setenv() makes a new string, even for the same value. */
char *STAND_IN(getenv)(const char *name) {
    char *value = getenv(name);
    for (char **entry = inherited; value && *entry; entry++)
        if (*entry == value - strlen(name) - 1) return NULL;
    return value;
}
char *STAND_IN(secure_getenv)(const char *name) SAME_AS(anyorder_node_getenv);

char **STAND_IN(environ) = (char *[]){NULL};
extern char **STAND_IN(__environ) SAME_AS(anyorder_node_environ);

long STAND_IN(sysconf)(int name) {
    if (name != _SC_PAGESIZE && name != _SC_CLK_TCK && name != _SC_IOV_MAX)
        refuse_call("sysconf()", "the machine's properties are", __builtin_return_address(0));
    return sysconf(name);
}
