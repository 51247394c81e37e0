/* Calls of the C library: those that are pure or simulated, and those that would reach the file `victim`. */
#include "cases.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int __open_2(const char *path, int flags);

static int (*volatile const remover)(const char *) = remove;
static int constructed;

__attribute__((constructor)) static void construct(void) {
    free(strdup("only a node may allocate"));
    constructed++;
}

static void ordinary(const char *name) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    char *text, word[16];
    assert(asprintf(&text, "%s %.0f", name, pow(2, (double)strlen(name))) > 0);
    assert(sscanf(text, "%15s", word) == 1 && islower(*word) && strtol(strchr(text, ' '), NULL, 10) == 256);
    regex_t pattern;
    assert(!regcomp(&pattern, "^ord", 0) && !regexec(&pattern, text, 0, NULL, 0));
    regfree(&pattern);
    assert(inet_pton(AF_INET6, "::1", word) == 1 && !memcmp(word, &in6addr_loopback, sizeof word));
    assert(!isatty(fileno(stdout)) && sysconf(_SC_PAGESIZE) == getpagesize() && constructed == 1);
    printf("out: %s\n", text);
    fprintf(stderr, "error: %s\n", strerror(ENOENT));
    dprintf(STDERR_FILENO, "descriptor: %s\n", text);
    free(text);
    pthread_mutex_unlock(&lock);
}

static void environment(void) {
    assert(!getenv("INHERITED") && !*environ && !strcmp(getenv("SET_BY_MODEL"), "yes"));
    assert(!strcmp(setlocale(LC_ALL, ""), "C"));
    time_t now = time(NULL);
    char text[64];
    strftime(text, sizeof text, "%F %T %Z", localtime(&now));
    assert(!strcmp(text, "2024-01-01 00:00:00 UTC"));
    assert(mktime(&(struct tm){.tm_year = 124, .tm_mday = 1, .tm_isdst = -1}) == now);
}

void perform(const char *name) {
    int performed = 0;
    char line[8];
    CASE("ordinary") ordinary(name);
    CASE("environment") environment();
    CASE("vouched") assert(getppid() > 0 && getuid() == geteuid());
    CASE("unlinkat") unlinkat(AT_FDCWD, "victim", 0);
    CASE("renameat2") renameat2(AT_FDCWD, "victim", AT_FDCWD, "moved", 0);
    CASE("truncate64") assert(!truncate64("victim", 0));
    CASE("__open_2") __open_2("victim", O_WRONLY | O_TRUNC);
    CASE("chmod") chmod("victim", 0);
    CASE("syscall") syscall(SYS_unlinkat, AT_FDCWD, "victim", 0);
    CASE("dlsym") assert(dlsym(RTLD_DEFAULT, "unlink"));
    CASE("remove") remover("victim");
    CASE("dprintf") dprintf(99, "text");
    CASE("sysconf") sysconf(_SC_NPROCESSORS_ONLN);
    CASE("raise") raise(SIGUSR1);
    CASE("stdin") assert(fgets(line, sizeof line, stdin));
    assert(performed);
}
