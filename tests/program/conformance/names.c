/* Folders, links, renaming and the status of files. */
#include "show.h"

#include <dirent.h>
#include <limits.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <utime.h>

static char path[PATH_MAX];
static struct stat status;

static void making(void) {
    umask(027);
    SHOW(umask(022));
    SHOW(mkdir("d", 0777));
    SHOW(mkdir("d", 0777));
    SHOW(mkdir("x/y", 0777));
    int folder = open("d", O_RDONLY | O_DIRECTORY);
    SHOW(mkdirat(folder, "e/", 0700));
    close(creat("d/f", 0666));
    SHOW(stat("d", &status) + status.st_mode);
    SHOW(fstatat(folder, "f", &status, 0) + status.st_mode);
    SHOW(stat("d/f/g", &status));
    SHOW(stat("d/e/../../d/./f", &status));
    SHOW(fstat(99, &status));
    SHOW(link("d/f", "g"));
    SHOW(link("d/f", "g"));
    SHOW(link("d", "h"));
    SHOW(linkat(folder, "none", AT_FDCWD, "h", 0));
    SHOW(stat("g", &status) + status.st_nlink);
    SHOW(symlink("d/f", "s") + symlinkat("../s", folder, "t") + symlink("loop", "loop") +
         symlink("later", "dangling"));
    SHOW(symlink("d", "s"));
    SHOW(lstat("s", &status) + status.st_mode + status.st_size);
    SHOW(stat("d/t", &status) + status.st_mode);
    SHOW(stat("loop", &status));
    SHOW(open("s", O_RDONLY | O_NOFOLLOW));
    SHOW(close(creat("dangling", 0644)) + size_of("later"));
    SHOW(readlink("s", path, 2));
    SHOW(readlinkat(folder, "t", path, 99));
    SHOW(readlink("g", path, 99));
    SHOW_TEXT(strrchr(realpath("d/t", path), '/'));
    SHOW_POINTER(realpath("d/none", path));
    free(realpath(".", NULL));
    SHOW(fchdir(folder));
    SHOW_TEXT(strrchr(getcwd(path, sizeof path), '/'));
    SHOW_POINTER(getcwd(path, 2));
    free(get_current_dir_name());
    SHOW(chdir("f"));
    SHOW(chdir("none"));
    SHOW(chdir(".."));
    close(folder);
}

static void removing(void) {
    SHOW(rmdir("d"));
    SHOW(rmdir("g"));
    SHOW(rmdir("d/e/."));
    SHOW(unlink("d"));
    SHOW(unlink("none"));
    SHOW(unlinkat(AT_FDCWD, "g", 77));
    SHOW(rename("none", "x"));
    SHOW(rename("d", "d/e/in"));
    SHOW(rename("g", "d/e"));
    SHOW(rename("d/e", "g"));
    SHOW(mkdir("empty", 0777) + rename("empty", "d"));
    SHOW(rename("d/e", "empty"));
    SHOW(rename("g", "d/f") + size_of("g"));
    SHOW(renameat2(AT_FDCWD, "g", AT_FDCWD, "later", RENAME_NOREPLACE));
    SHOW(renameat(AT_FDCWD, "g", AT_FDCWD, "later") + size_of("g"));
    SHOW(remove("empty") + remove("loop"));
    SHOW(remove("loop"));
}

static void attributes(void) {
    int file = open("later", O_RDONLY);
    SHOW(chmod("later", 0440) + access("later", R_OK));
    SHOW(access("later", W_OK));
    SHOW(faccessat(AT_FDCWD, "none", F_OK, 0));
    SHOW(access("later", 99));
    SHOW(fchmod(file, 0700) + fstat(file, &status) + status.st_mode);
    SHOW(fchmodat(AT_FDCWD, "none", 0, 0));
    SHOW(chown("later", getuid(), -1) + fchown(file, -1, getgid()) + lchown("s", -1, -1));
    SHOW(fchownat(AT_FDCWD, "later", 0, 0, 0));
    SHOW(utime("later", &(struct utimbuf){1, 2}) + fstat(file, &status) + status.st_mtime);
    SHOW(utimes("later", (struct timeval[]){{3, 0}, {4, 0}}) + fstat(file, &status) + status.st_mtime);
    SHOW(futimens(file, (struct timespec[]){{5, 0}, {0, UTIME_OMIT}}) + fstat(file, &status) +
         status.st_mtime);
    SHOW(utimensat(AT_FDCWD, "later", NULL, 0) + fstat(file, &status) + (status.st_mtime > 1000));
    SHOW(utimensat(AT_FDCWD, "none", NULL, 0));
    struct statx more;
    SHOW(statx(AT_FDCWD, "later", 0, STATX_BASIC_STATS, &more) + more.stx_mode);
    SHOW(statx(AT_FDCWD, "none", 0, STATX_BASIC_STATS, &more));
    struct statfs disk;
    struct statvfs portable;
    SHOW(statfs(".", &disk) + fstatfs(file, &disk) + (disk.f_bavail > 0));
    SHOW(statvfs(".", &portable) + fstatvfs(file, &portable) + portable.f_namemax);
    SHOW(statfs("none", &disk));
    SHOW(fstatvfs(99, &portable));
    SHOW(pathconf(".", _PC_NAME_MAX));
    close(file);
}

static int is_visible(const struct dirent *entry) {
    return *entry->d_name != '.';
}

static void listing(void) {
    SHOW_POINTER(opendir("none"));
    SHOW_POINTER(opendir("later"));
    SHOW_POINTER(fdopendir(99));
    DIR *folder = opendir("d");
    int count = 0, types = 0;
    for (struct dirent *each; (each = readdir(folder)); count++) types += each->d_type;
    printf("%d entries, %d\n", count, types);
    rewinddir(folder);
    readdir(folder);
    long place = telldir(folder);
    strcpy(path, readdir(folder)->d_name);
    seekdir(folder, place);
    SHOW(strcmp(path, readdir(folder)->d_name));
    rewinddir(folder);
    for (struct dirent *each; (each = readdir(folder));) unlinkat(dirfd(folder), each->d_name, 0);
    SHOW(closedir(folder) + rmdir("d"));
    struct dirent **list;
    for (int at = 0, found = SHOW(scandir(".", &list, is_visible, alphasort)); at < found; free(list[at++]))
        SHOW_TEXT(list[at]->d_name);
    free(list);
    SHOW(scandir("none", &list, NULL, NULL));
}

static void temporary(void) {
    SHOW(fstat(mkstemp(strcpy(path, "tXXXXXX")), &status) + status.st_mode);
    SHOW(size_of(path) + !!strstr(path, "XXXXXX"));
    SHOW(mkstemp(strcpy(path, "tXXXXX")));
    SHOW(fcntl(mkostemp(strcpy(path, "tXXXXXX"), O_CLOEXEC), F_GETFD));
    SHOW(mkstemps(strcpy(path, "tXXXXXX.c"), 2));
    SHOW(mkostemps(strcpy(path, "none/XXXXXX.c"), 2, 0));
    SHOW(stat(mkdtemp(strcpy(path, "dXXXXXX")), &status) + status.st_mode);
    SHOW_POINTER(mkdtemp(strcpy(path, "d")));
}

int main(void) {
    making();
    removing();
    attributes();
    listing();
    temporary();
}
