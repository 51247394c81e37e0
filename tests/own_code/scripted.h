/* Opens scripts that fail through cmocka, or keep the report for the test to read. */
#ifndef SCRIPTED_H
#define SCRIPTED_H

#include <anyorder/script.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static char last_report[8192];

static inline void fail_test(ao_site site, const char *report, void *user) {
    (void)user;
    fprintf(stderr, "%s:%d: %s", site.file, site.line, report);
    fail();
}

static inline void keep_report(ao_site site, const char *report, void *user) {
    (void)site, (void)user;
    snprintf(last_report, sizeof last_report, "%s", report);
}

#define assert_reported(text) \
    do { \
        if (!strstr(last_report, text)) fail_msg("no \"%s\" in: %s", text, last_report); \
        last_report[0] = 0; \
    } while (0)

#define TEST(name) static void name(void **unused __attribute__((unused)))

#endif
