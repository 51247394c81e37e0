/* stdio, on files and in memory. */
#include "show.h"

#include <err.h>
#include <error.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <sys/wait.h>

static char line[10000];

static void writing(void) {
    SHOW_POINTER(fopen("none", "r"));
    SHOW_POINTER(fopen("a", "q"));
    FILE *file = fopen("a", "w");
    SHOW_POINTER(fopen("a", "wx"));
    SHOW(fprintf(file, "%d %s\n", 12, "apples") + (fputs("two\n", file) >= 0) + fputc('x', file) +
         putc('y', file) + putc_unlocked('z', file));
    SHOW(fwrite("abcdef", 2, 3, file));
    SHOW(size_of("a") + __fpending(file));
    SHOW(ftell(file));
    SHOW(fgetc(file));
    SHOW(ferror(file));
    clearerr(file);
    SHOW(fflush(NULL) + size_of("a"));
    SHOW(fileno(file) + fclose(file));
    file = fopen("big", "w");
    SHOW(fwrite(line, 1, 100, file) + fwrite(line, 1, 9000, file));
    SHOW(size_of("big"));
    SHOW(fprintf(file, "%900s", "wide") + fclose(file) + size_of("big"));
    file = fopen("lines", "a");
    setlinebuf(file);
    SHOW((fputs("one\ntwo", file) >= 0) + size_of("lines"));
    setbuf(file, NULL);
    SHOW((fputs("!", file) >= 0) + size_of("lines"));
    SHOW(setvbuf(file, NULL, 99, 0) != 0);
    setbuffer(file, line, 4096);
    close(fileno(file));
    SHOW(fputc('?', file));
    SHOW(fclose(file));
}

static void reading(void) {
    FILE *file = fopen("a", "r");
    int number = 0;
    SHOW(fputc('x', file));
    rewind(file);
    SHOW(fscanf(file, "%d %4s", &number, line) + number);
    SHOW(fscanf(file, "%d", &number));
    SHOW_TEXT(fgets(line, 3, file));
    SHOW(getc(file) + ftello(file));
    SHOW(ungetc('T', file) + ftell(file));
    char *grown = NULL;
    size_t room = 0;
    SHOW(getline(&grown, &room, file) + grown[0]);
    fpos_t place;
    SHOW(fgetpos(file, &place) + getdelim(&grown, &room, 'b', file));
    SHOW(fread(line, 3, 5, file) + 10 * feof(file));
    SHOW(getline(&grown, &room, file));
    SHOW_POINTER(fgets(line, 9, file));
    SHOW(fsetpos(file, &place) + feof(file) + getc_unlocked(file));
    SHOW(fseek(file, -100, SEEK_CUR));
    SHOW(fseeko(file, -1, SEEK_END) + fgetc(file));
    free(grown);
    SHOW_POINTER(freopen("a", "r+", file));
    SHOW(fgetc(file) + fseek(file, 0, SEEK_CUR) + fputc('9', file) + fflush(file) + fgetc(file));
    SHOW_TEXT(content_of("a"));
    flockfile(file);
    SHOW(ftrylockfile(file));
    funlockfile(file);
    funlockfile(file);
    SHOW_POINTER(freopen("none", "r", file));
    int plain = open("a", O_RDONLY);
    SHOW_POINTER(fdopen(plain, "w"));
    SHOW_POINTER(fdopen(99, "r"));
    SHOW(fclose(fdopen(plain, "r")) + close(plain));
    file = tmpfile();
    SHOW(fputc('t', file) + fseek(file, 0, SEEK_SET) + fgetc(file) + fclose(file));
    SHOW(getchar());
}

static ssize_t shout(void *cookie, const char *bytes, size_t size) {
    printf("%s%.*s\n", (char *)cookie, (int)size, bytes);
    return (ssize_t)size;
}

static void in_memory(void) {
    char small[8] = "1 2", *text;
    size_t size;
    FILE *file = fmemopen(small, sizeof small, "a");
    SHOW(fileno(file));
    SHOW((fputs(" 3", file) >= 0) + fclose(file));
    SHOW_TEXT(small);
    file = fmemopen(small, 3, "r");
    SHOW(fread(line, 1, 9, file));
    SHOW(fseek(file, 9, SEEK_SET));
    fclose(file);
    file = open_memstream(&text, &size);
    SHOW(fprintf(file, "%5000d", 7) + fflush(file) + size);
    SHOW(fputc('!', file) + fclose(file) + strlen(text));
    free(text);
    file = fopencookie("cookie: ", "w", (cookie_io_functions_t){.write = shout});
    SHOW(fprintf(file, "a") + fprintf(file, "b") + fclose(file));
    SHOW(asprintf(&text, "%300d", 1) + text[299]);
    free(text);
    SHOW(dprintf(99, "x"));
    SHOW(puts("put") + putchar('\n'));
}

static void with_list(const char *format, ...) {
    va_list lists[12];
    char *text;
    for (int at = 0; at < 12; at++) va_start(lists[at], format);
    SHOW(vprintf(format, lists[0]) + vfprintf(stdout, format, lists[1]) + vdprintf(2, format, lists[2]) +
         vasprintf(&text, format, lists[3]));
    SHOW((int)NAMED("__vfprintf_chk", (long)stdout, 1, (long)format, (long)lists[4]) +
         (int)NAMED("__vdprintf_chk", 2, 1, (long)format, (long)lists[5]) +
         (int)NAMED("__vasprintf_chk", (long)&text, 1, (long)format, (long)lists[6]));
    errno = EIO;
    vwarn(format, lists[7]);
    vwarnx(format, lists[8]);
    SHOW(vfscanf(stdin, "%d", lists[9]) + (int)NAMED("vfscanf", (long)stdin, (long)"%d", (long)lists[10]));
    for (int at = 0; at < 12; at++) va_end(lists[at]);
}

static void messages(void) {
    program_invocation_name = program_invocation_short_name = "name";
    freopen("errors", "w", stderr);
    setbuf(stderr, NULL);
    with_list("%d\n", 5);
    errno = ENOENT;
    perror("first");
    warn(NULL);
    warnx("third %d", 3);
    error(0, EIO, "fourth");
    for (int way = 1, status; way < 3; way++) {
        fflush(stdout);
        errno = EPERM;
        if (!fork()) (way == 1 ? err : errx)(way, "last");
        wait(&status);
        SHOW(status);
    }
    FILE *file = fopen("errors", "r");
    while (fgets(line, sizeof line, file)) fputs(line, stdout);
}

int main(void) {
    writing();
    reading();
    in_memory();
    messages();
}
