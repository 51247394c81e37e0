/* Open files and their bytes. */
#include "machine/exchange.h"
#include "machine/file/disk.h"

#include <sys/file.h>

static void copy_out(const inode *file, char *bytes, size_t size, size_t offset) {
    size_t stored = offset < file->stored ? LESSER(size, file->stored - offset) : 0;
    if (stored) memcpy(bytes, file->bytes + offset, stored);
    if (size > stored) memset(bytes + stored, 0, size - stored);
}

void content_put(machine *machine, inode *file, const void *bytes, size_t size, size_t offset) {
    size_t end = offset + size;
    if (!size) return;
    if (end > file->capacity) {
        size_t capacity = GREATER(end, file->stored) + file->stored / 2;
        char *own = machine_resize(machine, file->capacity ? file->bytes : NULL, capacity);
        if (!file->capacity && file->stored) memcpy(own, file->bytes, file->stored);
        file->bytes = own;
        file->capacity = capacity;
    }
    if (offset > file->stored) raw_clear(file->bytes + file->stored, offset - file->stored);
    memcpy(file->bytes + offset, bytes, size);
    file->stored = GREATER(file->stored, end);
    file->size = GREATER(file->size, end);
}

void content_resize(inode *file, size_t size) {
    file->size = size;
    file->stored = LESSER(file->stored, size);
}

static void update_views(const inode *file, size_t start, size_t end) {
    for (const file_view *view = file->views; view; view = view->next) {
        size_t from = GREATER(start, view->offset), to = LESSER(end, view->offset + view->size);
        if (from < to) copy_out(file, view->start + (from - view->offset), to - from, from);
    }
}

static void change_bytes(machine *machine, inode *file, const void *bytes, size_t size, size_t offset) {
    disk_note_write(machine, file, offset, size);
    content_put(machine, file, bytes, size, offset);
    update_views(file, offset, offset + size);
    file->changed_us = ao_wall_clock(machine->node);
}

static void take_from_view(machine *machine, inode *file, const file_view *view) {
    size_t size =
        view->is_writable && view->offset < file->size ? LESSER(view->size, file->size - view->offset) : 0;
    for (size_t at = 0; at < size; at += PAGE_BYTES) {
        char page[PAGE_BYTES];
        size_t part = LESSER(sizeof page, size - at);
        copy_out(file, page, part, view->offset + at);
        if (memcmp(page, view->start + at, part) != 0)
            change_bytes(machine, file, view->start + at, part, view->offset + at);
    }
}

void file_take_from_views(machine *machine, inode *file) {
    for (const file_view *view = file->views; view; view = view->next) take_from_view(machine, file, view);
}

void file_add_view(inode *file, file_view *view) {
    if (view->offset < file->stored)
        copy_out(file, view->start, LESSER(view->size, file->stored - view->offset), view->offset);
    view->next = file->views;
    file->views = view;
    file->references++;
}

void file_remove_view(machine *machine, inode *file, file_view *view) {
    take_from_view(machine, file, view);
    file_view **link = &file->views;
    while (*link != view) link = &(*link)->next;
    *link = view->next;
    inode_release(machine, file);
}

ssize_t file_read_at(inode *file, void *bytes, size_t size, size_t offset) {
    if (S_ISDIR(file->mode)) return -EISDIR;
    size = offset < file->size ? LESSER(size, file->size - offset) : 0;
    copy_out(file, bytes, size, offset);
    for (const file_view *view = file->views; view; view = view->next) {
        size_t from = GREATER(offset, view->offset), to = LESSER(offset + size, view->offset + view->size);
        if (view->is_writable && from < to)
            memmove((char *)bytes + (from - offset), view->start + (from - view->offset), to - from);
    }
    return (ssize_t)size;
}

/* The write that fills the disk may be cut short, and only the next one then fails. */
ssize_t file_write_at(open_file *opened, const void *bytes, size_t size, size_t offset) {
    machine *machine = opened->handle.machine;
    inode *file = opened->inode;
    if (!size) return 0;
    if (offset >= LARGEST_FILE) return -EFBIG;
    bool was_full = ao_now() < machine->state.disk->full_until_us;
    int error = disk_may_change(machine, "write", file, offset + size > file->size);
    if (error == -ENOSPC && !was_full)
        size = machine_ask(machine, SHORT, "write", inode_label(machine, file),
                           (uint32_t)LESSER(size, UINT32_MAX));
    if (error && (error != -ENOSPC || was_full || !size)) return error;
    change_bytes(machine, file, bytes, size, offset);
    disk_pass_change(machine, "write", file);
    if (opened->handle.flags & O_DSYNC && (error = file_sync(machine, file))) return error;
    return (ssize_t)size;
}

int file_truncate(machine *machine, inode *file, size_t size) {
    if (!S_ISREG(file->mode)) return S_ISDIR(file->mode) ? -EISDIR : -EINVAL;
    if (size > LARGEST_FILE) return -EFBIG;
    if (size == file->size) return 0;
    int error = disk_may_change(machine, "truncate", file, false);
    if (error) return error;
    size_t old_size = file->size;
    disk_note_write(machine, file, LESSER(size, old_size), size < old_size ? old_size - size : 0);
    content_resize(file, size);
    update_views(file, size, old_size);
    file->changed_us = ao_wall_clock(machine->node);
    disk_pass_change(machine, "truncate", file);
    return 0;
}

int file_reserve(machine *machine, inode *file, size_t size, bool grows) {
    if (size <= file->size) return 0;
    int error = disk_may_change(machine, "fallocate", file, true);
    return error || !grows ? error : file_truncate(machine, file, size);
}

static ssize_t read_file(handle *self, void *bytes, size_t size) {
    open_file *file = as_file(self);
    ssize_t done = file_read_at(file->inode, bytes, size, file->offset);
    if (done > 0) file->offset += (size_t)done;
    return done;
}

static ssize_t write_file(handle *self, const void *bytes, size_t size) {
    open_file *file = as_file(self);
    if (self->flags & O_APPEND && size) file->offset = file->inode->size;
    ssize_t done = file_write_at(file, bytes, size, file->offset);
    if (done > 0) file->offset += (size_t)done;
    return done;
}

static size_t unread_in_file(handle *self) {
    const open_file *file = as_file(self);
    return file->inode->size - LESSER(file->offset, file->inode->size);
}

static void close_file(handle *self) {
    inode_release(self->machine, as_file(self)->inode);
}

static const handle_kind file_kind = {S_IFREG, read_file, write_file, .unread = unread_in_file,
                                      .close = close_file};

open_file *as_file(handle *handle) {
    return handle->kind == &file_kind ? (open_file *)handle : NULL;
}

static int may_open(const inode *file, int flags) {
    int access = flags & O_ACCMODE;
    if (flags & O_CREAT && flags & O_EXCL) return -EEXIST;
    if (flags & O_DIRECTORY && !S_ISDIR(file->mode)) return -ENOTDIR;
    if (flags & O_PATH) return 0;
    if (S_ISLNK(file->mode)) return -ELOOP;
    if (S_ISSOCK(file->mode)) return -ENXIO;
    if (S_ISDIR(file->mode) && (access != O_RDONLY || flags & O_CREAT)) return -EISDIR;
    return (access != O_WRONLY && !(file->mode & S_IRUSR)) || (access != O_RDONLY && !(file->mode & S_IWUSR))
               ? -EACCES
               : 0;
}

int file_open(machine *machine, inode *from, const char *path, int flags, mode_t mode, open_file **opened) {
    if ((flags & O_TMPFILE) == O_TMPFILE) return -EOPNOTSUPP;
    path_end end;
    int error =
        path_follow(machine, from, path, !(flags & O_NOFOLLOW) && !(flags & O_CREAT && flags & O_EXCL), &end);
    if (error) return error;
    if (end.inode)
        error = may_open(end.inode, flags);
    else
        error = !(flags & O_CREAT) ? -ENOENT
                : end.ends_in_slash
                    ? -EISDIR
                    : name_make(machine, from, path, S_IFREG | (mode & 07777), NULL, &end.inode);
    if (!error && flags & O_TRUNC && S_ISREG(end.inode->mode)) error = file_truncate(machine, end.inode, 0);
    if (error) return error;
    *opened = handle_open(machine, &file_kind, sizeof **opened,
                          flags & ~(O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC));
    (*opened)->inode = end.inode;
    end.inode->references++;
    return 0;
}

int file_lock(open_file *file, int operation) {
    if (operation != LOCK_SH && operation != LOCK_EX && operation != LOCK_UN) return -EINVAL;
    if (file->lock) file->handle.machine->state.changes++;
    file->lock = 0;
    if (operation == LOCK_UN) return 0;
    for (handle *each = file->handle.machine->state.handles; each; each = each->next) {
        const open_file *other = as_file(each);
        if (other && other->inode == file->inode && other->lock && (other->lock | operation) & LOCK_EX)
            return -EAGAIN;
    }
    file->lock = operation;
    return 0;
}
