/* Reading folders, whose names come in the order that they were made. */
#include "program/libc/libc.h"

#include <dirent.h>

enum { DOT_ENTRIES = 2 };

typedef struct folder_reader {
    int number;
    long position; /* after the dots, it goes by the serial number of the last entry */
    struct dirent entry;
} folder_reader;

CALL(folder_reader *, fdopendir, int number) {
    open_file *opened;
    int error = file_of(number, -ENOTDIR, &opened);
    if (error || !S_ISDIR(opened->inode->mode)) return fail_with(error ? -error : ENOTDIR);
    folder_reader *made = process_take(sizeof *made);
    made->number = number;
    return made;
}

CALL(folder_reader *, opendir, const char *path) {
    int number = finish_int(open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0));
    return number < 0 ? NULL : simulated_fdopendir(number);
}

CALL(int, closedir, folder_reader *self) {
    int number = self->number;
    process_give_back(self);
    return finish_int(descriptors_close(&the_process->descriptors, number));
}

CALL(struct dirent *, readdir, folder_reader *self) {
    open_file *opened;
    if (file_of(self->number, -EBADF, &opened)) return fail_with(EBADF);
    const inode *folder = opened->inode;
    folder_entry dots = {self->position ? ".." : ".", self->position ? folder->folder : opened->inode, 0,
                         NULL};
    const folder_entry *next = self->position < DOT_ENTRIES ? &dots : folder->entries;
    while (next && next != &dots && next->serial + DOT_ENTRIES <= self->position) next = next->next;
    if (!next || !folder->links) return NULL;
    self->position = next == &dots ? self->position + 1 : next->serial + DOT_ENTRIES;
    self->entry = (struct dirent){next->inode->number, self->position, sizeof self->entry,
                                  IFTODT(next->inode->mode), ""};
    memcpy(self->entry.d_name, next->name, strlen(next->name) + 1);
    return &self->entry;
}
ALIAS(readdir64, readdir);

CALL(int, dirfd, folder_reader *self) {
    return self->number;
}

CALL(long, telldir, folder_reader *self) {
    return self->position;
}

CALL(void, seekdir, folder_reader *self, long position) {
    self->position = position;
}

CALL(void, rewinddir, folder_reader *self) {
    self->position = 0;
}

CALL(int, scandir, const char *path, struct dirent ***list, int (*keeps)(const struct dirent *),
     int (*compare)(const void *, const void *)) {
    folder_reader *reader = simulated_opendir(path);
    size_t count = 0;
    if (!reader) return -1;
    *list = NULL;
    for (const struct dirent *each; (each = simulated_readdir(reader));) {
        if (keeps && !keeps(each)) continue;
        *list = must_have(program_table()->reallocate(*list, (count + 1) * sizeof(struct dirent *)));
        (*list)[count++] = memcpy(must_have(allocate_for_program(sizeof *each)), each, sizeof *each);
    }
    simulated_closedir(reader);
    if (compare && count) qsort(*list, count, sizeof(struct dirent *), compare);
    return (int)count;
}
ALIAS(scandir64, scandir);
