/* A machine's tree of files. A path that is not absolute starts at `from`. */
#ifndef MACHINE_FILE_H
#define MACHINE_FILE_H

#include "machine/handle.h"

#define LARGEST_FILE ((size_t)1 << 40)

typedef struct folder_entry {
    const char *name;
    struct inode *inode;
    uint32_t serial; /* rises along the list */
    struct folder_entry *next;
} folder_entry;

/* Memory that stands for a stretch of a file, as after mmap() with MAP_SHARED. */
typedef struct file_view {
    char *start;
    size_t offset, size;
    bool is_writable;
    struct file_view *next;
} file_view;

typedef enum device { NO_DEVICE, DEVICE_NULL, DEVICE_ZERO, DEVICE_RANDOM, DEVICE_OUTPUT } device;

/* It lasts until the run ends, but its content only while something refers to it. */
typedef struct inode {
    mode_t mode;
    uint32_t number, links, references;
    int64_t changed_us;
    struct inode *folder; /* with `name`, where it was last put */
    const char *name, *label;
    folder_entry *entries;
    device device;

    /* A file is zero from `stored` to `size`. With no capacity, its bytes are a seed file's. */
    char *bytes;
    size_t size, stored, capacity;
    struct pending_write *pending; /* latest first */
    size_t pending_count;
    struct inode *next_pending;
    bool is_in_pending_list;
    file_view *views;
} inode;

typedef struct open_file {
    handle handle;
    inode *inode;
    size_t offset;
    int lock; /* LOCK_SH, LOCK_EX or 0 */
} open_file;

/* Where a path leads. `inode` is NULL if only its last name is missing. */
typedef struct path_end {
    inode *folder, *inode;
    char name[256];
    bool ends_in_slash;
} path_end;

/* NULL for another kind of handle. */
open_file *as_file(handle *handle);

inode *disk_root(machine *machine);
int path_follow(machine *machine, inode *from, const char *path, bool follows_last_link, path_end *end);
/* The same for what must exist. */
int path_find(machine *machine, inode *from, const char *path, bool follows_last_link, inode **found);
void path_add(ao_text *out, const inode *inode);

/* A device is opened like a file; reading and writing it is the caller's work. */
int file_open(machine *machine, inode *from, const char *path, int flags, mode_t mode, open_file **opened);
ssize_t file_read_at(inode *file, void *bytes, size_t size, size_t offset);
ssize_t file_write_at(open_file *file, const void *bytes, size_t size, size_t offset);
int file_truncate(machine *machine, inode *file, size_t size);
/* Sets room aside up to that size. */
int file_reserve(machine *machine, inode *file, size_t size, bool grows);
int file_sync(machine *machine, inode *file);
void file_sync_all(machine *machine);
int file_lock(open_file *file, int operation);
void file_add_view(inode *file, file_view *view);
/* Writes what has changed in its views to the file. */
void file_take_from_views(machine *machine, inode *file);
void file_remove_view(machine *machine, inode *file, file_view *view);

/* Makes a folder, a symbolic link to `target` or a socket's name. `made` may be NULL. */
int name_make(machine *machine, inode *from, const char *path, mode_t mode, const char *target, inode **made);
int name_link(machine *machine, inode *file, inode *from, const char *path);
int name_remove(machine *machine, inode *from, const char *path, bool is_folder);
int name_rename(machine *machine, inode *from, const char *path, inode *to, const char *new_path,
                bool may_replace);

#endif
