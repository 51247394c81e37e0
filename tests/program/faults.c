/* Shows its files, and then changes them as its arguments say: w NAME TEXT appends, o NAME LETTER overwrites
 * 1,024 bytes, s NAME syncs, r NAME NEW renames and u NAME unlinks. After a restart it only shows them. */
#define _GNU_SOURCE 1
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void show_files(void) {
    struct dirent **names;
    for (int at = 2, count = scandir(".", &names, NULL, alphasort); at < count; at++) {
        char bytes[1024];
        ssize_t size = read(open(names[at]->d_name, O_RDONLY), bytes, sizeof bytes);
        if (size == sizeof bytes) bytes[1] = bytes[512], size = 2;
        printf("%s=%.*s ", names[at]->d_name, (int)size, bytes);
    }
    puts(".");
}

int main(int argc, char **argv) {
    char sectors[1024];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec % 100) show_files();
    for (int at = 1; at + 1 < argc && now.tv_sec % 100 == 0; at += strchr("su", *argv[at]) ? 2 : 3) {
        const char *name = argv[at + 1], *more = argv[at + 2];
        long result = *argv[at] == 'w'
                          ? write(open(name, O_WRONLY | O_CREAT | O_APPEND, 0600), more, strlen(more))
                      : *argv[at] == 'o' ? write(open(name, O_WRONLY | O_CREAT, 0600),
                                                 memset(sectors, *more, sizeof sectors), sizeof sectors)
                      : *argv[at] == 's' ? fsync(open(name, O_RDONLY))
                      : *argv[at] == 'r' ? rename(name, more)
                                         : unlink(name);
        if (result < 0) printf("%s ", strerrorname_np(errno));
    }
    puts("");
    pause();
}
