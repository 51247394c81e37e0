#include "legacy.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int counter = 100;
int constructed;

__attribute__((constructor)) static void construct(void) {
    constructed++;
}

int count_up(void) {
    static int calls;
    counter++;
    return ++calls;
}

static long fee(long cents) {
    return cents / 10;
}

long charge(long cents) {
    return cents + fee(cents);
}

int net_send(const char *text) {
    return (int)send(3, text, 1, 0);
}

void notify(void) {
    net_send("Notice");
}

int read_setting(void) {
    FILE *file = fopen("settings", "r");
    int first = fgetc(file);
    fclose(file);
    return first;
}

long roll(unsigned seed) {
    if (seed) srandom(seed);
    return random();
}

long seconds_now(void) {
    struct timeval day;
    struct timespec precise;
    gettimeofday(&day, NULL);
    clock_gettime(CLOCK_REALTIME, &precise);
    return day.tv_sec == precise.tv_sec && day.tv_usec * 1000 == precise.tv_nsec && day.tv_sec == time(NULL)
               ? day.tv_sec
               : -1;
}

long nap(void) {
    long before = time(NULL);
    sleep(2);
    usleep(500000);
    nanosleep(&(struct timespec){1, 500000000}, NULL);
    return time(NULL) - before;
}

int first_option(void) {
    return getopt(2, (char *[]){"legacy", "-ab", NULL}, "ab");
}

int next_word(void) {
    static char words[] = "x y z";
    static int calls;
    return *strtok(calls++ ? NULL : words, " ");
}

void give_up(void) {
    exit(1);
}

void set_zone(void) {
    setenv("TZ", "UTC", 1);
}

static void *idle(void *argument) {
    return argument;
}

void start_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
}

void open_socket(void) {
    while (socket(AF_UNIX, SOCK_STREAM, 0) < 0) continue;
}
