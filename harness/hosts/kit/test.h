/* The subcommand `test`, and the scripts that its tests open. */
#ifndef KIT_TEST_H
#define KIT_TEST_H

#include "kit/ending.h"

#include <anyorder/script.h>
#include <anyorder/tool.h>

#define TEST_SUBCOMMAND \
    { \
        AO_TEST_SUBCOMMAND, "[NAME...]", "Run the scripted tests of a model or of a folder, or those named", \
            test_run_all \
    }

typedef struct test {
    const char *name;
    const char *fails; /* if the test must fail, a text that its report must have */
} test;

/* `list` and `run` return NULL if all went well. */
typedef struct test_runner {
    /* Whether a file that was found in a folder is to be loaded as a model. It may add why it is not. */
    bool (*has_tests)(const char *path, ao_text *warning);
    const ending *(*list)(void *user, ao_text *tests);  /* adds the bytes of each `test`, in order */
    const ending *(*run)(void *user, const char *name); /* from a fresh state */
    void *user;
} test_runner;
/* A language that lists TEST_SUBCOMMAND has its runner as its `user`. */
bool test_run_all(ao_invocation *invocation);

/* What a test's scripts start from, so that test_failure() learns of their failures. */
ao_script_config test_script_config(void);
/* Puts what --set gave over a test's own options. The result lasts as long as the process. */
const char *test_settings(const char *own);
/* The script is closed, and so finished, when the test ends. */
ao_script *test_open_script(ao_site site, ao_script_config config);
/* The running test's first failure in a script, or NULL. The host ends the test with it. */
const ending *test_failure(void);

/* Runs and prints the loaded model's tests, or those that the operands name. Adds an object to `results` for
 * each test, with a "verdict" if it ran. */
void test_run_model(ao_invocation *invocation, const test_runner *runner, struct json_t *results);

#endif
