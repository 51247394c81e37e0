/* The subcommand `test`, and the scripts that its tests open. */
#ifndef KIT_TEST_H
#define KIT_TEST_H

#include "kit/ending.h"

#include <anyorder/script.h>
#include <anyorder/tool.h>

#define TEST_SUBCOMMAND(function) \
    { "test", "[NAME...]", "Run the model's scripted tests, or those named", function }

/* Both functions return NULL if all went well. */
typedef struct test_runner {
    const ending *(*list)(void *user, ao_text *names);  /* gives pointers_add() each name, in order */
    const ending *(*run)(void *user, const char *name); /* from a fresh state */
    void *user;
} test_runner;
bool test_run_all(ao_invocation *invocation, const test_runner *runner);

/* What a test's scripts start from, so that test_failure() learns of their failures. */
ao_script_config test_script_config(void);
/* The script is closed, and so finished, when the test ends. */
ao_script *test_open_script(ao_site site, ao_script_config config);
/* The running test's first failure in a script, or NULL. The host ends the test with it. */
const ending *test_failure(void);

#endif
