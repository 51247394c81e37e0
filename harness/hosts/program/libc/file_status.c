/* What is known of a file besides its bytes: its status, size, locks, and whether it is synced. */
#include "program/libc/libc.h"

#include <sys/file.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

enum { DISK_DEVICE = 0x801, SECTOR = 512, EXT4_MAGIC = 0xef53, DISK_BLOCKS = 1 << 24 };

static struct stat status_of(const inode *file) {
    struct timespec changed = timespec_of(file->changed_us);
    nlink_t links = file->links + (S_ISDIR(file->mode) && file->links);
    for (const folder_entry *each = file->entries; each; each = each->next)
        links += S_ISDIR(each->inode->mode);
    return (struct stat){.st_dev = DISK_DEVICE,
                         .st_ino = file->number,
                         .st_nlink = links,
                         .st_mode = file->mode,
                         .st_uid = USER_ID,
                         .st_gid = USER_ID,
                         .st_size = S_ISDIR(file->mode) ? PAGE_BYTES : (off_t)file->size,
                         .st_blksize = PAGE_BYTES,
                         .st_blocks = (blkcnt_t)(round_up(file->size, PAGE_BYTES) / SECTOR),
                         .st_atim = changed,
                         .st_mtim = changed,
                         .st_ctim = changed};
}

CALL(int, fstatat, int at, const char *path, struct stat *status, int flags) {
    inode *file;
    handle *other = flags & AT_EMPTY_PATH && !*path ? find_handle(at) : NULL;
    if (other && !as_file(other)) {
        mode_t type = other->kind->type;
        *status = (struct stat){.st_nlink = 1,
                                .st_mode = type | (type == S_IFSOCK ? 0777 : 0600),
                                .st_uid = USER_ID,
                                .st_gid = USER_ID,
                                .st_blksize = PAGE_BYTES};
        return 0;
    }
    thread_note_poll();
    int error = inode_at(at, path, flags, &file);
    if (!error) *status = status_of(file);
    return finish_int(error);
}
ALIAS(fstatat64, fstatat);

CALL(int, stat, const char *path, struct stat *status) {
    return simulated_fstatat(AT_FDCWD, path, status, 0);
}
ALIAS(stat64, stat);

CALL(int, lstat, const char *path, struct stat *status) {
    return simulated_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALIAS(lstat64, lstat);

CALL(int, fstat, int number, struct stat *status) {
    return simulated_fstatat(GREATER(number, -1), "", status, AT_EMPTY_PATH);
}
ALIAS(fstat64, fstat);

CALL(int, statx, int at, const char *path, int flags, unsigned wanted, struct statx *out) {
    (void)wanted;
    struct stat own = {0};
    if (simulated_fstatat(at, path, &own, flags)) return -1;
    struct statx_timestamp changed = {.tv_sec = own.st_mtim.tv_sec, .tv_nsec = (uint32_t)own.st_mtim.tv_nsec};
    *out = (struct statx){.stx_mask = STATX_BASIC_STATS,
                          .stx_blksize = PAGE_BYTES,
                          .stx_nlink = (uint32_t)own.st_nlink,
                          .stx_uid = USER_ID,
                          .stx_gid = USER_ID,
                          .stx_mode = (uint16_t)own.st_mode,
                          .stx_ino = own.st_ino,
                          .stx_size = (uint64_t)own.st_size,
                          .stx_blocks = (uint64_t)own.st_blocks,
                          .stx_atime = changed,
                          .stx_ctime = changed,
                          .stx_mtime = changed};
    return 0;
}

CALL(int, faccessat, int at, const char *path, int wanted, int flags) {
    inode *file;
    thread_note_poll();
    int error = wanted & ~(R_OK | W_OK | X_OK) ? -EINVAL : inode_at(at, path, flags, &file);
    return finish_int(error ? error : wanted & ~(int)(file->mode >> 6) ? -EACCES : 0);
}

CALL(int, access, const char *path, int wanted) {
    return simulated_faccessat(AT_FDCWD, path, wanted, 0);
}

CALL(int, fchmodat, int at, const char *path, mode_t mode, int flags) {
    inode *file;
    int error = inode_at(at, path, flags, &file);
    if (!error) file->mode = (file->mode & S_IFMT) | (mode & 07777);
    return finish_int(error);
}

CALL(int, chmod, const char *path, mode_t mode) {
    return simulated_fchmodat(AT_FDCWD, path, mode, 0);
}

CALL(int, fchmod, int number, mode_t mode) {
    return find_handle(number) && !as_file(find_handle(number))
               ? 0
               : simulated_fchmodat(number, "", mode, AT_EMPTY_PATH);
}

CALL(int, fchownat, int at, const char *path, uid_t user, gid_t group, int flags) {
    inode *file;
    int error = inode_at(at, path, flags, &file);
    bool stays = (user == USER_ID || user == (uid_t)-1) && (group == USER_ID || group == (gid_t)-1);
    return finish_int(error ? error : stays ? 0 : -EPERM);
}

CALL(int, chown, const char *path, uid_t user, gid_t group) {
    return simulated_fchownat(AT_FDCWD, path, user, group, 0);
}

CALL(int, lchown, const char *path, uid_t user, gid_t group) {
    return simulated_fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

CALL(int, fchown, int number, uid_t user, gid_t group) {
    return simulated_fchownat(number, "", user, group, AT_EMPTY_PATH);
}

/* A file has one time, that of its last change. */
CALL(int, utimensat, int at, const char *path, const struct timespec times[2], int flags) {
    inode *file;
    int error = inode_at(at, path, flags, &file);
    if (error || (times && times[1].tv_nsec == UTIME_OMIT)) return finish_int(error);
    bool is_now = !times || times[1].tv_nsec == UTIME_NOW;
    if (!is_now && !is_valid_time(&times[1])) return finish_int(-EINVAL);
    file->changed_us = is_now ? ao_wall_clock(the_machine->node) : microseconds_of(&times[1]);
    return 0;
}

CALL(int, futimens, int number, const struct timespec times[2]) {
    return simulated_utimensat(number, "", times, AT_EMPTY_PATH);
}

CALL(int, utimes, const char *path, const struct timeval times[2]) {
    struct timespec both[2] = {[1] = timespec_of(times ? microseconds_of_timeval(&times[1]) : 0)};
    return simulated_utimensat(AT_FDCWD, path, times ? both : NULL, 0);
}

CALL(int, utime, const char *path, const struct utimbuf *times) {
    return simulated_utimes(path, times ? (struct timeval[2]){[1].tv_sec = times->modtime} : NULL);
}

CALL(int, truncate, const char *path, off_t size) {
    inode *file;
    int error = size < 0 ? -EINVAL : inode_at(AT_FDCWD, path, 0, &file);
    return finish_int(error ? error : file_truncate(the_machine, file, (size_t)size));
}
ALIAS(truncate64, truncate);

CALL(int, ftruncate, int number, off_t size) {
    open_file *file;
    int error = size < 0 ? -EINVAL : file_of(number, -EINVAL, &file);
    if (error || (file->handle.flags & O_ACCMODE) == O_RDONLY) return finish_int(error ? error : -EINVAL);
    return finish_int(file_truncate(the_machine, file->inode, (size_t)size));
}
ALIAS(ftruncate64, ftruncate);

static int allocate(int number, int mode, off_t offset, off_t size) {
    open_file *file;
    int error = file_of(number, -ESPIPE, &file);
    if (error || offset < 0 || size <= 0) return error ? error : -EINVAL;
    if (mode & ~FALLOC_FL_KEEP_SIZE) return -EOPNOTSUPP;
    if ((file->handle.flags & O_ACCMODE) == O_RDONLY) return -EBADF;
    return file_reserve(the_machine, file->inode, (size_t)offset + (size_t)size, !mode);
}

CALL(int, fallocate, int number, int mode, off_t offset, off_t size) {
    return finish_int(allocate(number, mode, offset, size));
}
ALIAS(fallocate64, fallocate);

CALL(int, posix_fallocate, int number, off_t offset, off_t size) {
    int error = allocate(number, 0, offset, size);
    thread_note_call();
    return -error;
}
ALIAS(posix_fallocate64, posix_fallocate);

CALL(int, posix_fadvise, int number) {
    open_file *file;
    return -file_of(number, -ESPIPE, &file);
}
ALIAS(posix_fadvise64, posix_fadvise);

/* It promises nothing after a power loss. */
CALL(int, sync_file_range, int number) {
    return finish_int(-simulated_posix_fadvise(number));
}

CALL(int, fsync, int number) {
    open_file *file;
    thread_pass_switch("fsync");
    int error = file_of(number, -EINVAL, &file);
    return finish_int(error ? error : file_sync(the_machine, file->inode));
}
ALIAS(fdatasync, fsync);

CALL(void, sync, void) {
    thread_note_call();
    file_sync_all(the_machine);
}

CALL(int, syncfs, int number) {
    if (find_handle(number)) simulated_sync();
    return finish_int(find_handle(number) ? 0 : -EBADF);
}

static ssize_t try_lock(const attempt *self) {
    return file_lock(as_file(self->handle), self->flags);
}

CALL(int, flock, int number, int operation) {
    open_file *file;
    int error = file_of(number, -EINVAL, &file);
    if (error) return finish_int(error);
    return (int)finish(
        attempt_until_ready(&(attempt){"flock", &file->handle, try_lock, POLLIN,
                                       .flags = operation & ~LOCK_NB, .never_waits = operation & LOCK_NB}));
}

CALL(int, fstatfs, int number, struct statfs *out) {
    *out =
        (struct statfs){EXT4_MAGIC,  PAGE_BYTES,      DISK_BLOCKS,           DISK_BLOCKS / 2, DISK_BLOCKS / 2,
                        DISK_BLOCKS, DISK_BLOCKS / 2, .f_namelen = NAME_MAX, PAGE_BYTES};
    return finish_int(number == AT_FDCWD || find_handle(number) ? 0 : -EBADF);
}
ALIAS(fstatfs64, fstatfs);

CALL(int, statfs, const char *path, struct statfs *out) {
    return simulated_access(path, F_OK) ? -1 : simulated_fstatfs(AT_FDCWD, out);
}
ALIAS(statfs64, statfs);

CALL(int, fstatvfs, int number, struct statvfs *out) {
    *out =
        (struct statvfs){PAGE_BYTES,  PAGE_BYTES,      DISK_BLOCKS,     DISK_BLOCKS / 2,      DISK_BLOCKS / 2,
                         DISK_BLOCKS, DISK_BLOCKS / 2, DISK_BLOCKS / 2, .f_namemax = NAME_MAX};
    return finish_int(number == AT_FDCWD || find_handle(number) ? 0 : -EBADF);
}
ALIAS(fstatvfs64, fstatvfs);

CALL(int, statvfs, const char *path, struct statvfs *out) {
    return simulated_access(path, F_OK) ? -1 : simulated_fstatvfs(AT_FDCWD, out);
}
ALIAS(statvfs64, statvfs);

CALL(long, pathconf, const char *path, int name) {
    if (name != _PC_NAME_MAX && name != _PC_PATH_MAX && name != _PC_PIPE_BUF)
        refuse("pathconf for %d, which is not simulated", name);
    return name != _PC_NAME_MAX ? PATH_MAX : simulated_access(path, F_OK) ? -1 : NAME_MAX;
}
