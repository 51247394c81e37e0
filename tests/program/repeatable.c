/* Tells a client all that could differ from one process to the next. */
#define _GNU_SOURCE 1
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static FILE *file;

static void *write_about_self(void *unused) {
    for (int at = 0; at < 3; at++) fprintf(file, "%lx %p %d ", pthread_self(), malloc(100), gettid());
    return unused;
}

int main(void) {
    struct addrinfo *address;
    struct timespec now;
    struct stat status;
    pthread_t threads[2];
    long random = 0;
    char name[] = "/tmp/secret-XXXXXX";
    file = fopen("secret-file", "a+");
    for (int at = 0; at < 2; at++) pthread_create(threads + at, NULL, write_about_self, NULL);
    for (int at = 0; at < 2; at++) pthread_join(threads[at], NULL);
    getrandom(&random, sizeof random, 0);
    clock_gettime(CLOCK_REALTIME, &now);
    fstat(mkstemp(name), &status);
    fprintf(file, "%ld %ld.%ld %d %s %ld %p %d\n", random, now.tv_sec, now.tv_nsec, getpid(), name,
            status.st_ino, mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), !getenv("PATH"));
    rewind(file);
    int link = socket(AF_INET, SOCK_STREAM, 0);
    if (getaddrinfo("listener", "80", NULL, &address) || connect(link, address->ai_addr, address->ai_addrlen))
        return 0;
    for (char line[999]; fgets(line, sizeof line, file);) dprintf(link, "%s", line);
    sleep(5);
}
