/* Inodes, folders and paths. */
#include "machine/exchange.h"
#include "machine/file/disk.h"

#include <limits.h>

enum { MOST_LINKS_FOLLOWED = 40 };

inode *inode_make(machine *machine, mode_t mode) {
    inode *made = machine_take(machine, sizeof *made);
    made->mode = mode;
    made->number = ++machine->state.disk->inodes;
    made->changed_us = ao_wall_clock(machine->node);
    return made;
}

void inode_release(machine *machine, inode *inode) {
    if (--inode->references) return;
    disk_forget_writes(machine, inode);
    if (inode->capacity) machine_give_back(machine, inode->bytes);
    inode->bytes = NULL;
    inode->size = inode->stored = inode->capacity = 0;
}

inode *disk_root(machine *machine) {
    if (!machine->state.disk) {
        machine->state.disk = machine_take(machine, sizeof(disk));
        inode *root = machine->state.disk->root = inode_make(machine, S_IFDIR | 0755);
        root->links = root->references = 1;
        root->folder = root;
        disk_add_first_files(machine);
    }
    disk_recover(machine);
    return machine->state.disk->root;
}

inode *folder_find(const inode *folder, const char *name) {
    for (const folder_entry *each = folder->entries; each; each = each->next)
        if (!strcmp(each->name, name)) return each->inode;
    return NULL;
}

void folder_set(machine *machine, inode *folder, const char *name, inode *inode) {
    folder_entry **link = &folder->entries;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    if (!*link) {
        *link = machine_take(machine, sizeof **link);
        **link = (folder_entry){name, NULL, ++machine->state.disk->entries, NULL};
    }
    folder_entry *entry = *link;
    if (inode) {
        inode->links++, inode->references++;
        inode->folder = folder, inode->name = name, inode->label = NULL;
    }
    if (entry->inode) {
        entry->inode->links--;
        inode_release(machine, entry->inode);
    }
    entry->inode = inode;
    if (inode) return;
    *link = entry->next;
    machine_give_back(machine, entry);
}

void path_add(ao_text *out, const inode *inode) {
    if (inode->folder->folder != inode->folder) path_add(out, inode->folder);
    ao_text_add(out, "/");
    if (inode->name) ao_text_add(out, inode->name);
}

const char *inode_label(machine *machine, inode *inode) {
    static ao_text path, label;
    if (inode->label) return inode->label;
    ao_text_clear(&path);
    ao_text_clear(&label);
    path_add(&path, inode);
    add_plain_name(&label, path.bytes);
    return inode->label = machine_copy_text(machine, label.bytes, label.size);
}

static int follow(inode *root, inode *from, const char *path, bool follows_last_link, path_end *end,
                  int *links_left) {
    if (!*path) return -ENOENT;
    end->folder = end->inode = *path == '/' ? root : from;
    strcpy(end->name, "."); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
    for (path += strspn(path, "/"); *path;) {
        size_t size = strcspn(path, "/"), slashes = strspn(path + size, "/");
        inode *folder = end->folder = end->inode;
        if (!folder) return -ENOENT;
        if (!S_ISDIR(folder->mode)) return -ENOTDIR;
        if (size > NAME_MAX) return -ENAMETOOLONG;
        *(char *)mempcpy(end->name, path, size) = 0;
        path += size + slashes;
        end->inode = !strcmp(end->name, ".")    ? folder
                     : !strcmp(end->name, "..") ? folder->folder
                                                : folder_find(folder, end->name);
        if (end->inode && S_ISLNK(end->inode->mode) && (slashes || follows_last_link)) {
            int error =
                --*links_left < 0 ? -ELOOP : follow(root, folder, end->inode->bytes, true, end, links_left);
            if (error) return error;
        }
        end->ends_in_slash = slashes;
    }
    return end->ends_in_slash && end->inode && !S_ISDIR(end->inode->mode) ? -ENOTDIR : 0;
}

int path_follow(machine *machine, inode *from, const char *path, bool follows_last_link, path_end *end) {
    int links_left = MOST_LINKS_FOLLOWED;
    end->ends_in_slash = false;
    if (!path) return -EFAULT;
    if (strlen(path) >= PATH_MAX) return -ENAMETOOLONG;
    inode *root = disk_root(machine);
    return follow(root, from ? from : root, path, follows_last_link, end, &links_left);
}

int path_find(machine *machine, inode *from, const char *path, bool follows_last_link, inode **found) {
    path_end end;
    int error = path_follow(machine, from, path, follows_last_link, &end);
    *found = error ? NULL : end.inode;
    return error ? error : *found ? 0 : -ENOENT;
}
