/* Variables, options, random numbers, and what the machine says of itself. */
#include "show.h"

#include <execinfo.h>
#include <getopt.h>
#include <grp.h>
#include <libintl.h>
#include <locale.h>
#include <pwd.h>
#include <regex.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <syslog.h>

static void variables(void) {
    static char own[] = "B=own";
    SHOW(clearenv() + !getenv("PATH"));
    SHOW(setenv("A=", "1", 1));
    SHOW(unsetenv(""));
    SHOW(setenv("A", "1", 0) + setenv("A", "2", 0) + putenv(own) + setenv("AB", "3", 1) +
         setenv("AB", "4", 1));
    own[2] = 'O';
    SHOW_TEXT(secure_getenv("B"));
    SHOW(unsetenv("B") + unsetenv("B"));
    for (char **each = environ; *each; each++) SHOW_TEXT(*each);
    SHOW_TEXT(setlocale(LC_ALL, ""));
    SHOW(!setlocale(LC_ALL, "no_SUCH"));
    SHOW_POINTER(newlocale(LC_ALL_MASK, "C", NULL));
    SHOW_POINTER(newlocale(LC_ALL_MASK, "no_SUCH", NULL));
    SHOW_TEXT(textdomain("own"));
    SHOW_TEXT(bindtextdomain("own", "/folder"));
}

static void options(void) {
    static const struct option words[] = {{"size", required_argument, NULL, 's'}, {0}};
    opterr = 0;
    for (int way = 0; way < 4; way++) {
        char *all[] = {"name", "-a", "-q", "--size=3", "rest", "-b", "value", "-size", "4", "-b", NULL};
        optind = 0;
        for (int found = 0; found != -1; printf("%d %d %s\n", found, optind, optarg ? optarg : ""))
            found = way == 0   ? getopt(10, all, "ab:")
                    : way == 1 ? getopt_long(10, all, ":ab:", words, NULL)
                    : way == 2 ? getopt_long_only(10, all, "ab:", words, NULL)
                               : (int)NAMED("__posix_getopt", 10, (long)all, (long)"ab:");
    }
}

static void hidden_state(void) {
    char bytes[300], text[] = "a,b";
    SHOW(rand());
    srand(5);
    SHOW(random());
    srandom(6);
    srand48(7);
    SHOW(rand());
    SHOW(lrand48());
    SHOW(mrand48());
    SHOW(drand48() * 1000);
    SHOW(getrandom(bytes, 32, 0) + !memcmp(bytes, bytes + 16, 16));
    SHOW(getrandom(bytes, 32, 99));
    SHOW(getentropy(bytes, 256));
    SHOW(getentropy(bytes, 257));
    NAMED("arc4random_buf", (long)bytes, 32);
    SHOW(((uint32_t)NAMED("arc4random_uniform", 3) < 3) +
         ((uint32_t)NAMED("arc4random", 0) != (uint32_t)NAMED("arc4random", 0)));
    SHOW_TEXT(strtok(text, ","));
    SHOW_TEXT(strtok(NULL, ","));
    for (int round = 0; round < 2; round++) {
        regex_t expression;
        SHOW(regcomp(&expression, "(", REG_EXTENDED));
        SHOW(regcomp(&expression, "a+b", REG_EXTENDED) + regexec(&expression, "caab", 0, NULL, 0) +
             regexec(&expression, "b", 0, NULL, 0));
        regfree(&expression);
    }
}

static void machine(void) {
    struct sysinfo information;
    cpu_set_t processors;
    double loads[5];
    char name[16];
    SHOW(sysconf(_SC_PAGESIZE) + sysconf(_SC_CLK_TCK) + getauxval(AT_PAGESZ) +
         (sysconf(_SC_NPROCESSORS_ONLN) == get_nprocs()) + (get_nprocs_conf() > 0));
    SHOW(sysconf(9999));
    SHOW(sysinfo(&information) + (information.totalram > 0) + getloadavg(loads, 5));
    SHOW(sched_getaffinity(0, sizeof processors, &processors) +
         sched_setaffinity(0, sizeof processors, &processors) + CPU_ISSET(sched_getcpu(), &processors));
    SHOW(sched_get_priority_min(SCHED_FIFO) + sched_get_priority_max(SCHED_RR) +
         setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0)));
    SHOW(prctl(PR_SET_NAME, "a name that is too long") + prctl(PR_GET_NAME, name) + strlen(name));
    SHOW(prctl(9999));
    SHOW(setuid(getuid()) + seteuid(geteuid()) + setgid(getgid()) + setegid(getegid()));
    SHOW(setuid(0));
    SHOW(setgroups(0, NULL));
    SHOW(chroot("."));
    struct passwd user, *found;
    char room[1024];
    SHOW(!getpwnam("no-such") + !getpwuid(54321) + !getgrnam("no-such") + !getgrgid(54321));
    SHOW(getpwuid_r(54321, &user, room, sizeof room, &found) +
         getpwnam_r("no-such", &user, room, sizeof room, &found) + !found);
}

/* The mask keeps it out of the real log, and the empty text out of the simulation's output. */
static void log_nothing(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    openlog("test", 0, LOG_USER);
    SHOW(setlogmask(LOG_MASK(LOG_EMERG)));
    syslog(LOG_DEBUG, "%s", format);
    vsyslog(LOG_DEBUG, format, arguments);
    NAMED("__syslog_chk", LOG_DEBUG, 1, (long)format);
    NAMED("__vsyslog_chk", LOG_DEBUG, 1, (long)format, (long)arguments);
    closelog();
    va_end(arguments);
}

static void indirect(void) {
    void *frames[1], *self = dlopen(NULL, RTLD_NOW);
    SHOW((syscall(SYS_gettid) == getpid()) + syscall(SYS_getrandom, frames, 8, 0));
    SHOW(syscall(SYS_close, 99));
    SHOW(!dlsym(self, "no_such_name") + !!dlerror() + !dlerror() + (NAMED("strlen", (long)"four")) +
         dlclose(self));
    char **names = backtrace_symbols(frames, backtrace(frames, 1));
    SHOW(*names[0] != 0);
    free(names);
    backtrace_symbols_fd(frames, 1, creat("frames", 0644));
    SHOW(size_of("frames") > 0);
    log_nothing("");
}

int main(void) {
    variables();
    options();
    hidden_state();
    machine();
    indirect();
}
