/* The names that fortified, 64-bit and unlocked builds use. */
#include "show.h"

#include <dirent.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>

#define INT(...) (int)NAMED(__VA_ARGS__)
#define L(pointer) ((long)(pointer))

static _Alignas(16) char bytes[4096];

static void files(void) {
    int file = SHOW(INT("creat64", L("a"), 0644));
    SHOW(INT("open64", L("a"), O_RDWR) + INT("__open_2", L("a"), 0) + INT("__open64_2", L("a"), 0) +
         INT("openat64", AT_FDCWD, L("a"), 0));
    SHOW(INT("__openat_2", AT_FDCWD, L("a"), 0) + INT("__openat64_2", AT_FDCWD, L("a"), 0));
    file++;
    struct iovec part = {bytes, 2};
    SHOW(NAMED("pwrite64", file, L("abcd"), 4, 0) + NAMED("pread64", file, L(bytes), 9, 1) +
         NAMED("__pread_chk", file, L(bytes), 9, 2, 9));
    SHOW(NAMED("__pread64_chk", file, L(bytes), 9, 3, 9) + NAMED("preadv64", file, L(&part), 1, 0) +
         NAMED("pwritev64", file, L(&part), 1, 4));
    SHOW(NAMED("lseek64", file, 1, SEEK_SET) + NAMED("__read_chk", file, L(bytes), 2, 9) +
         NAMED("sendfile64", file - 1, file, 0, 1));
    SHOW(*(char *)NAMED("mmap64", 0, 1, PROT_READ, MAP_PRIVATE, file, 0));
    SHOW(INT("ftruncate64", file, 9) + INT("truncate64", L("a"), 8) + INT("fallocate64", file, 0, 0, 20) +
         INT("posix_fallocate64", file, 0, 30) + size_of("a"));
    SHOW(INT("posix_fadvise64", file, 0, 0, 0) + INT("lockf64", file, F_TLOCK, 0) +
         INT("fcntl64", file, F_GETFD));
    SHOW(INT("stat64", L("a"), L(bytes)) + INT("lstat64", L("a"), L(bytes)) + INT("fstat64", file, L(bytes)) +
         INT("fstatat64", AT_FDCWD, L("a"), L(bytes), 0));
    SHOW(INT("statfs64", L("a"), L(bytes)) + INT("fstatfs64", file, L(bytes)) +
         INT("statvfs64", L("a"), L(bytes)) + INT("fstatvfs64", file, L(bytes)));
    SHOW(INT("getrlimit64", 7, L(bytes)) + INT("setrlimit64", 7, L(bytes)));
    SHOW(INT("scandir64", L("."), L(bytes), 0, 0) + !!NAMED("readdir64", L(opendir("."))));
    SHOW(INT("mkstemp64", L(strcpy(bytes, "XXXXXX"))) + INT("mkostemp64", L(strcpy(bytes, "XXXXXX")), 0));
    symlink("a", "s");
    SHOW(NAMED("__readlink_chk", L("s"), L(bytes), 9, 9) +
         NAMED("__readlinkat_chk", AT_FDCWD, L("s"), L(bytes), 9, 9));
    SHOW(!!NAMED("__getcwd_chk", L(bytes), 4096, 4096) + !!NAMED("__realpath_chk", L("s"), L(bytes), 4096) +
         INT("__gethostname_chk", L(bytes), 99, 99));
}

static void streams(void) {
    long file = NAMED("freopen64", L("b"), L("w+"), NAMED("fopen64", L("a"), L("r"))), place[4];
    char *text = NULL;
    size_t room = 0;
    int number;
    SHOW(INT("__fprintf_chk", file, 1, L("%d %d "), 1, 2) + INT("_IO_putc", 'a', file) +
         INT("fputc_unlocked", 'b', file) + INT("__overflow", file, 'c'));
    SHOW((INT("fputs_unlocked", L("defghijk\nl\nm\n"), file) >= 0) +
         NAMED("fwrite_unlocked", L("no"), 1, 2, file) + INT("fflush_unlocked", file));
    SHOW(NAMED("ftello64", file) + INT("fseeko64", file, 0, SEEK_SET) + INT("fgetpos64", file, L(place)));
    SHOW(INT("fscanf", file, L("%d "), L(&number)) + number);
    SHOW(INT(dlsym(RTLD_DEFAULT, "__isoc23_fscanf") ? "__isoc23_fscanf" : "fscanf", file, L("%d "),
             L(&number)) +
         number);
    SHOW(INT("_IO_getc", file) + INT("fgetc_unlocked", file) + INT("__uflow", file));
    SHOW(NAMED("fread_unlocked", L(bytes), 1, 2, file) + NAMED("__fread_chk", L(bytes), 9, 1, 2, file) +
         NAMED("__getdelim", L(&text), L(&room), '\n', file));
    SHOW(*(char *)NAMED("fgets_unlocked", L(bytes), 9, file) +
         *(char *)NAMED("__fgets_chk", L(bytes), 9, 9, file));
    NAMED("clearerr_unlocked", file);
    SHOW(INT("fsetpos64", file, L(place)) + INT("feof_unlocked", file) + INT("ferror_unlocked", file) +
         INT("fileno_unlocked", file) + !!NAMED("tmpfile64", 0));
    SHOW(INT("__printf_chk", 1, L("%d"), 3) + INT("putchar_unlocked", '\n') +
         INT("__asprintf_chk", L(&text), 1, L("%d"), 45) + INT("__dprintf_chk", 3, 1, L("x")));
}

static void others(void) {
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    write(ends[0], "abc", 3);
    struct pollfd item = {ends[1], POLLIN, 0};
    SHOW(INT("__poll_chk", L(&item), 1, 0, 8) + INT("__ppoll_chk", L(&item), 1, 0, 0, 8));
    SHOW(NAMED("__recv_chk", ends[1], L(bytes), 1, 9, 0) +
         NAMED("__recvfrom_chk", ends[1], L(bytes), 9, 9, 0, 0, 0));
    SHOW_TEXT((char *)NAMED("__strndup", NAMED("__strdup", L("copy")), 2));
    SHOW(NAMED("__sysconf", _SC_PAGESIZE) + !!NAMED("__newlocale", LC_ALL_MASK, L("C"), 0) +
         INT("__pthread_key_create", L(bytes), 0));
    SHOW(NAMED("__sysv_signal", SIGUSR1, L(SIG_IGN)) + raise(SIGUSR1));
}

int main(void) {
    files();
    streams();
    others();
}
