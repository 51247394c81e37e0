/* Ends in the way that its argument names. */
#define _GNU_SOURCE 1
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static char global[8], *volatile block;
static volatile int eight = 8, large = INT_MAX;

static void *lock_both(void *is_reversed) {
    pthread_mutex_lock(&locks[!!is_reversed]);
    pthread_mutex_lock(&locks[!is_reversed]); /* deadlock */
    pthread_mutex_unlock(&locks[0]);
    pthread_mutex_unlock(&locks[1]);
    return NULL;
}

static void leave(int number) {
    printf("leaving after %d\n", number);
    exit(0);
}

#define IS(name) !strcmp(argv[argc - 1], name)

int main(int argc, char **argv) {
    char local[8];
    pthread_t thread;
    puts("last words");
    block = IS("null") ? NULL : IS("stack") ? local : IS("global") ? global : malloc(8);
    if (IS("freed") || IS("twice")) free(block);
    if (IS("twice")) free(block);                                    /* twice */
    if (IS("null") || IS("freed")) *block = 1;                       /* null freed */
    if (IS("heap") || IS("stack") || IS("global")) block[eight] = 1; /* heap stack global */
    if (IS("overflow")) large += eight;                              /* overflow */
    assert(!IS("assert"));                                           /* assert */
    if (IS("abort")) abort();                                        /* abort */
    if (IS("status")) exit(3);                                       /* status */
    if (IS("signal")) raise(SIGUSR1);                                /* signal */
    if (IS("mkfifo")) mkfifo("named", 0600);                         /* mkfifo */
    if (IS("fork")) fork();                                          /* fork */
    if (IS("exec")) execl("/bin/true", "true", NULL);                /* exec */
    while (IS("loop") && eight) continue;
    if (IS("deadlock") && !pthread_create(&thread, NULL, lock_both, argv))
        lock_both(NULL), pthread_join(thread, NULL);
    if (IS("handles")) signal(SIGTERM, leave);
    if (IS("handles") || IS("waits")) pause();
    if (IS("again") && mkdir("once", 0700)) pause();
    return IS("again");
}
