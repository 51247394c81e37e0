/* The calls that take a path: opening, naming and moving about. */
#include "program/libc/libc.h"

#include <unistd.h>

int folder_at(int at, const char *path, inode **folder) {
    open_file *opened;
    *folder = the_process->folder;
    if (at == AT_FDCWD || (path && *path == '/')) return 0;
    int error = file_of(at, -ENOTDIR, &opened);
    if (!error) *folder = opened->inode;
    return error;
}

int inode_at(int at, const char *path, int flags, inode **found) {
    int error = folder_at(at, path, found);
    if (error || (flags & AT_EMPTY_PATH && path && !*path)) return error;
    return path_find(the_machine, *found, path, !(flags & AT_SYMLINK_NOFOLLOW), found);
}

int open_at(int at, const char *path, int flags, mode_t mode) {
    inode *folder;
    open_file *opened;
    thread_pass_switch("open");
    int error = folder_at(at, path, &folder);
    if (!error) error = file_open(the_machine, folder, path, flags, mode & ~the_process->mask, &opened);
    if (error == -ENOENT) thread_note_poll();
    return error ? error : add_descriptor(&opened->handle, flags);
}

CALL(int, openat, int at, const char *path, int flags, mode_t mode) {
    return finish_int(open_at(at, path, flags, mode));
}
ALIAS(openat64, openat);
ALIAS(__openat_2, openat);
ALIAS(__openat64_2, openat);

CALL(int, open, const char *path, int flags, mode_t mode) {
    return simulated_openat(AT_FDCWD, path, flags, mode);
}
ALIAS(open64, open);
ALIAS(__open_2, open);
ALIAS(__open64_2, open);

CALL(int, creat, const char *path, mode_t mode) {
    return simulated_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
ALIAS(creat64, creat);

CALL(mode_t, umask, mode_t mask) {
    mode_t old = the_process->mask;
    the_process->mask = mask & 0777;
    return old;
}

static int make_at(int at, const char *path, mode_t mode, const char *target) {
    inode *folder;
    int error = folder_at(at, path, &folder);
    return error ? error : name_make(the_machine, folder, path, mode, target, NULL);
}

CALL(int, mkdirat, int at, const char *path, mode_t mode) {
    return finish_int(make_at(at, path, S_IFDIR | (mode & 01777 & ~the_process->mask), NULL));
}

CALL(int, mkdir, const char *path, mode_t mode) {
    return simulated_mkdirat(AT_FDCWD, path, mode);
}

CALL(int, symlinkat, const char *target, int at, const char *path) {
    return finish_int(make_at(at, path, S_IFLNK | 0777, target));
}

CALL(int, symlink, const char *target, const char *path) {
    return simulated_symlinkat(target, AT_FDCWD, path);
}

CALL(ssize_t, readlinkat, int at, const char *path, char *out, size_t size) {
    inode *link;
    int error = size ? inode_at(at, path, AT_SYMLINK_NOFOLLOW, &link) : -EINVAL;
    if (error || !S_ISLNK(link->mode)) return finish(error ? error : -EINVAL);
    return finish(file_read_at(link, out, size, 0));
}
ALIAS(__readlinkat_chk, readlinkat);

CALL(ssize_t, readlink, const char *path, char *out, size_t size) {
    return simulated_readlinkat(AT_FDCWD, path, out, size);
}
ALIAS(__readlink_chk, readlink);

CALL(int, linkat, int at, const char *path, int new_at, const char *new_path, int flags) {
    inode *file, *folder;
    int error = inode_at(at, path, flags & AT_SYMLINK_FOLLOW ? flags : flags | AT_SYMLINK_NOFOLLOW, &file);
    if (!error) error = folder_at(new_at, new_path, &folder);
    return finish_int(error ? error : name_link(the_machine, file, folder, new_path));
}

CALL(int, link, const char *path, const char *new_path) {
    return simulated_linkat(AT_FDCWD, path, AT_FDCWD, new_path, 0);
}

CALL(int, unlinkat, int at, const char *path, int flags) {
    inode *folder;
    thread_pass_switch("unlink");
    int error = flags & ~AT_REMOVEDIR ? -EINVAL : folder_at(at, path, &folder);
    return finish_int(error ? error : name_remove(the_machine, folder, path, flags));
}

CALL(int, unlink, const char *path) {
    return simulated_unlinkat(AT_FDCWD, path, 0);
}

CALL(int, rmdir, const char *path) {
    return simulated_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

CALL(int, remove, const char *path) {
    return !simulated_unlink(path) ? 0 : errno == EISDIR ? simulated_rmdir(path) : -1;
}

CALL(int, renameat2, int at, const char *path, int new_at, const char *new_path, unsigned flags) {
    inode *from, *to;
    thread_pass_switch("rename");
    int error = flags & ~(unsigned)RENAME_NOREPLACE ? -EINVAL : folder_at(at, path, &from);
    if (!error) error = folder_at(new_at, new_path, &to);
    return finish_int(error ? error : name_rename(the_machine, from, path, to, new_path, !flags));
}

CALL(int, renameat, int at, const char *path, int new_at, const char *new_path) {
    return simulated_renameat2(at, path, new_at, new_path, 0);
}

CALL(int, rename, const char *path, const char *new_path) {
    return simulated_renameat2(AT_FDCWD, path, AT_FDCWD, new_path, 0);
}

static int enter(int at, const char *path, int flags) {
    inode *folder;
    int error = inode_at(at, path, flags, &folder);
    if (error || !S_ISDIR(folder->mode)) return finish_int(error ? error : -ENOTDIR);
    the_process->folder = folder;
    return 0;
}

CALL(int, chdir, const char *path) {
    return enter(AT_FDCWD, path, 0);
}

CALL(int, fchdir, int number) {
    return enter(number, "", AT_EMPTY_PATH);
}

/* Into new memory if `out` is NULL. */
static char *give_path(const inode *folder, const char *name, char *out, size_t size, int if_too_long) {
    static ao_text path;
    ao_text_clear(&path);
    path_add(&path, folder);
    if (name) ao_text_format(&path, "%s%s", path.size > 1 ? "/" : "", name);
    if (size && path.size >= size) return fail_with(if_too_long);
    return out ? memcpy(out, path.bytes, path.size + 1) : copy_for_program(path.bytes);
}

CALL(char *, getcwd, char *out, size_t size) {
    if (out && !size) return fail_with(EINVAL);
    return the_process->folder->links ? give_path(the_process->folder, NULL, out, size, ERANGE)
                                      : fail_with(ENOENT);
}
ALIAS(__getcwd_chk, getcwd);

CALL(char *, get_current_dir_name, void) {
    return simulated_getcwd(NULL, 0);
}

CALL(char *, realpath, const char *path, char *out) {
    path_end end;
    int error = path ? path_follow(the_machine, the_process->folder, path, true, &end) : -EINVAL;
    if (error || !end.inode) return fail_with(error ? -error : ENOENT);
    bool is_folder = S_ISDIR(end.inode->mode);
    return give_path(is_folder ? end.inode : end.folder, is_folder ? NULL : end.name, out, PATH_MAX,
                     ENAMETOOLONG);
}
ALIAS(__realpath_chk, realpath);

/* Names count up, and look like the serial numbers that schedules leave out. */
static int fill_pattern(char *pattern, int suffix_size) {
    char digits[sizeof "XXXXXX"];
    size_t size = strlen(pattern), own_size = sizeof digits - 1;
    if (suffix_size < 0 || size < own_size + (size_t)suffix_size) return -EINVAL;
    char *place = pattern + size - (size_t)suffix_size - own_size;
    if (strspn(place, "X") < own_size) return -EINVAL;
    inode *found;
    do {
        snprintf(digits, sizeof digits, "%06u", ++the_process->libc->temporary_names % 1000000);
        memcpy(place, digits, own_size);
    } while (!inode_at(AT_FDCWD, pattern, AT_SYMLINK_NOFOLLOW, &found));
    return 0;
}

int open_temporary(char *pattern, int suffix_size, int flags) {
    int error = fill_pattern(pattern, suffix_size);
    return error ? error : open_at(AT_FDCWD, pattern, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}

CALL(int, mkostemps, char *pattern, int suffix_size, int flags) {
    return finish_int(open_temporary(pattern, suffix_size, flags));
}

CALL(int, mkstemps, char *pattern, int suffix_size) {
    return simulated_mkostemps(pattern, suffix_size, 0);
}

CALL(int, mkostemp, char *pattern, int flags) {
    return simulated_mkostemps(pattern, 0, flags);
}
ALIAS(mkostemp64, mkostemp);

CALL(int, mkstemp, char *pattern) {
    return simulated_mkostemps(pattern, 0, 0);
}
ALIAS(mkstemp64, mkstemp);

CALL(char *, mkdtemp, char *pattern) {
    return finish_int(fill_pattern(pattern, 0)) || simulated_mkdir(pattern, 0700) ? NULL : pattern;
}
