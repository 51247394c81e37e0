/* Opening, reading, writing and locking files. */
#include "show.h"

#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <termios.h>

static char bytes[64];

static void opening(void) {
    SHOW(open("none", O_RDONLY));
    SHOW(open("", O_RDONLY));
    SHOW(open("none/a", O_WRONLY | O_CREAT, 0644));
    SHOW(close(SHOW(creat("a", 0666))));
    SHOW(open("a", O_WRONLY | O_CREAT | O_EXCL, 0644));
    SHOW(open("a/b", O_RDONLY));
    SHOW(open("a/", O_RDONLY));
    SHOW(open("a", O_RDONLY | O_DIRECTORY));
    SHOW(open(".", O_WRONLY));
    SHOW(open("new/", O_WRONLY | O_CREAT, 0644));
    char long_name[300] = {0};
    SHOW(open(memset(long_name, 'x', 256), O_RDONLY));
    SHOW(openat(99, "a", O_RDONLY));
    int file = SHOW(openat(AT_FDCWD, "a", O_RDONLY));
    SHOW(openat(file, "a", O_RDONLY));
    SHOW(write(file, "x", 1));
    SHOW(ftruncate(file, 0));
    SHOW(close(file));
    SHOW(close(file));
    SHOW(read(file, bytes, 1));
    file = open(".", O_RDONLY);
    SHOW(read(file, bytes, 1));
    SHOW(fsync(file));
    close(file);
    SHOW(close(open("locked", O_WRONLY | O_CREAT, 0400)));
    SHOW(open("locked", O_WRONLY));
}

static void offsets(void) {
    int file = open("a", O_RDWR);
    SHOW(write(file, "hello", 5));
    SHOW(read(file, bytes, 5));
    SHOW(lseek(file, -2, SEEK_CUR));
    SHOW(read(file, bytes, 5));
    SHOW(lseek(file, -9, SEEK_END));
    SHOW(lseek(file, 0, 77));
    SHOW(lseek(file, 9, SEEK_DATA));
    SHOW(lseek(file, 8, SEEK_SET));
    SHOW(write(file, "", 0));
    SHOW(size_of("a"));
    SHOW(write(file, "!", 1));
    SHOW(pwrite(file, "J", 1, 0));
    SHOW(pwrite(file, "J", 1, -1));
    SHOW(pread(file, bytes, 64, 2));
    SHOW(pread(file, bytes, 64, 200));
    SHOW_TEXT(content_of("a"));
    SHOW(ftruncate(file, 3));
    SHOW(ftruncate(file, -1));
    SHOW(truncate("a", 6));
    SHOW(truncate(".", 6));
    SHOW(truncate("none", 6));
    SHOW_TEXT(content_of("a"));
    int appender = open("a", O_WRONLY | O_APPEND);
    SHOW(read(appender, bytes, 1));
    SHOW(write(appender, "+", 1));
    SHOW(pwrite(appender, "-", 1, 0));
    SHOW(lseek(appender, 0, SEEK_CUR));
    struct iovec parts[] = {{"ab", 2}, {NULL, 0}, {"cd", 2}}, room[] = {{bytes, 1}, {bytes + 8, 20}};
    SHOW(writev(appender, parts, 3));
    SHOW(writev(appender, parts, 5000));
    SHOW(pwritev(file, parts, 3, 1));
    SHOW(preadv(file, room, 2, 2));
    SHOW(readv(file, room, 2));
    SHOW_TEXT(content_of("a"));
    SHOW(fsync(file) + fdatasync(file) + syncfs(file) + sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE));
    sync();
    SHOW(fsync(99));
    SHOW(posix_fadvise(file, 0, 0, POSIX_FADV_NORMAL));
    SHOW(posix_fadvise(99, 0, 0, POSIX_FADV_NORMAL));
    SHOW(posix_fallocate(file, 0, 0));
    SHOW(posix_fallocate(file, 10, 90));
    SHOW(fallocate(file, FALLOC_FL_KEEP_SIZE, 0, 500));
    SHOW(fallocate(99, 0, 0, 1));
    SHOW(size_of("a"));
    int copy = open("copy", O_RDWR | O_CREAT, 0644);
    off_t offset = 1;
    SHOW(sendfile(copy, file, &offset, 3));
    SHOW(copy_file_range(file, &offset, copy, NULL, 2, 0));
    SHOW(sendfile(copy, 99, NULL, 3));
    SHOW(offset);
    SHOW_TEXT(content_of("copy"));
    SHOW(unlink("copy"));
    SHOW(pread(copy, bytes, 64, 0));
    SHOW(close(open("a", O_WRONLY | O_TRUNC)));
    SHOW(size_of("a"));
    closefrom(3);
}

static void numbers(void) {
    int file = SHOW(open("a", O_RDWR | O_CLOEXEC)), count = 0;
    SHOW(fcntl(file, F_GETFD));
    SHOW(fcntl(SHOW(dup(file)), F_GETFD));
    SHOW(dup(99));
    SHOW(dup2(file, file));
    SHOW(dup2(file, -1));
    SHOW(dup2(file, 20));
    SHOW(dup3(file, file, 0));
    SHOW(fcntl(dup3(file, 21, O_CLOEXEC), F_GETFD));
    SHOW(fcntl(file, F_DUPFD, 20));
    SHOW(fcntl(file, F_DUPFD, -1));
    SHOW(fcntl(file, F_SETFL, O_APPEND | O_NONBLOCK | O_RDONLY));
    SHOW(fcntl(20, F_GETFL));
    SHOW(write(20, "abc", 3));
    SHOW(lseek(file, 1, SEEK_SET));
    SHOW(ioctl(21, FIONREAD, &count) + count);
    SHOW(ioctl(21, FIOCLEX) + fcntl(21, F_SETFD, 0) + fcntl(21, F_GETFD));
    SHOW(ioctl(file, TIOCGWINSZ, bytes));
    SHOW(isatty(file) ? 0 : -1);
    SHOW(tcgetattr(99, &(struct termios){0}));
    SHOW(close_range(20, 22, 0));
    SHOW(close_range(2, 1, 0));
    SHOW(fcntl(21, F_GETFD));
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    SHOW(setrlimit(RLIMIT_NOFILE, &(struct rlimit){5, limit.rlim_max}));
    SHOW(getdtablesize());
    SHOW(dup(file));
    SHOW(open("a", O_RDONLY));
    SHOW(setrlimit(RLIMIT_NOFILE, &(struct rlimit){9, 8}));
    SHOW(getrlimit(999, &limit));
    setrlimit(RLIMIT_NOFILE, &limit);
    closefrom(3);
}

static void locks(void) {
    int first = open("a", O_RDWR), second = open("a", O_RDONLY);
    SHOW(flock(first, LOCK_SH) + flock(second, LOCK_SH | LOCK_NB));
    SHOW(flock(second, LOCK_EX | LOCK_NB));
    SHOW(flock(first, LOCK_UN) + flock(second, LOCK_EX | LOCK_NB));
    SHOW(flock(first, 0));
    struct flock lock = {.l_type = F_WRLCK};
    SHOW(fcntl(first, F_SETLK, &lock));
    SHOW(fcntl(second, F_SETLK, &lock));
    SHOW(fcntl(second, F_GETLK, &lock) + lock.l_type);
    SHOW(lockf(first, F_TLOCK, 0) + lockf(first, F_TEST, 0) + lockf(first, F_ULOCK, 0));
    SHOW(lockf(second, F_LOCK, 0));
    close(second);
    SHOW(flock(first, LOCK_EX | LOCK_NB));
    close(first);
}

static void devices(void) {
    int null = open("/dev/null", O_RDWR), zero = open("/dev/zero", O_RDONLY),
        random = open("/dev/urandom", O_RDONLY);
    SHOW(write(null, "x", 1) + read(null, bytes, 9));
    SHOW(fsync(null));
    SHOW(read(zero, bytes, 9) + bytes[0]);
    SHOW(read(random, bytes, 16) + !memcmp(bytes, bytes + 8, 8));
}

int main(void) {
    opening();
    offsets();
    numbers();
    locks();
    devices();
}
