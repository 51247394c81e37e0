/* The model's view of a machine's files: those that each run starts with, and what checks and snapshots read.
 */
#include "machine/file/disk.h"

#include <fts.h>
#include <limits.h>
#include <unistd.h>

enum { SEED_LIMIT_MIB = 256, MOST_SEED_FILES = 100000 };

typedef struct seed_file {
    ao_text path, content;
    mode_t mode;
    size_t total_size, total_count; /* with the earlier ones */
    struct seed_file *earlier;
} seed_file;

void disk_free_seed_files(machine *machine) {
    for (seed_file *each; (each = machine->seed_files); free(each)) {
        machine->seed_files = each->earlier;
        ao_text_free(&each->path);
        ao_text_free(&each->content);
    }
}

static bool is_plain_path(const char *path) {
    size_t size = path ? strlen(path) : 0;
    if (!size || size >= PATH_MAX || *path != '/') return false;
    for (; *path; path += size) {
        path += strspn(path, "/");
        size = strcspn(path, "/");
        if (size > NAME_MAX || (size && size <= 2 && strspn(path, ".") == size)) return false;
    }
    return true;
}

/* NULL after a mistake. */
static seed_file *add_seed(ao_site site, ao_node *node, const char *path, const char *rest, mode_t mode,
                           size_t size) {
    cluster_open(ao_current_world());
    machine *machine = machine_of(node);
    const seed_file *last = machine ? machine->seed_files : NULL;
    seed_file added = {.mode = mode,
                       .total_size = size + (last ? last->total_size : 0),
                       .total_count = 1 + (last ? last->total_count : 0)};
    if (!machine || !is_plain_path(path)) {
        ao_end_run(site, AO_MISTAKE, NULL,
                   "a machine's file needs a node, and an absolute path without . or .., not \"%s\"",
                   path ? path : "");
        return NULL;
    }
    if (added.total_size > (size_t)SEED_LIMIT_MIB << 20 || added.total_count > MOST_SEED_FILES) {
        ao_end_run(site, AO_MISTAKE, NULL,
                   "at %s%s, %s would start with more than the limit of %d MiB or %d files", path, rest,
                   ao_name(node), SEED_LIMIT_MIB, MOST_SEED_FILES);
        return NULL;
    }
    added.earlier = machine->seed_files;
    ao_text_format(&added.path, "%s%s", path, rest);
    ao_text_clear(&added.content);
    ao_text_reserve(&added.content, size);
    return machine->seed_files = memcpy(must_have(malloc(sizeof added)), &added, sizeof added);
}

void ao_add_file_at(ao_site site, ao_node *node, const char *path, const void *bytes, size_t size) {
    seed_file *added = add_seed(site, node, path, "", S_IFREG | 0644, size);
    if (added) ao_text_add_bytes(&added->content, bytes, size);
}

static bool read_real_file(const char *path, ao_text *out, size_t size) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    out->size = fread(out->bytes, 1, size, file);
    bool is_whole = !ferror(file);
    fclose(file);
    return is_whole;
}

static bool copy_entry(ao_site site, ao_node *node, const char *path, const FTSENT *entry, size_t root_size) {
    bool is_file = entry->fts_info == FTS_F;
    if (entry->fts_info == FTS_DP) return true;
    errno = entry->fts_errno;
    if (is_file || entry->fts_info == FTS_D) {
        size_t size = is_file ? (size_t)entry->fts_statp->st_size : 0;
        seed_file *added = add_seed(site, node, path, entry->fts_path + root_size,
                                    is_file ? S_IFREG | 0644 : S_IFDIR | 0755, size);
        if (!added) return false;
        if (!is_file || read_real_file(entry->fts_path, &added->content, size)) return true;
    }
    ao_end_run(site, AO_MISTAKE, NULL, "cannot copy %s to %s: %s", entry->fts_path, ao_name(node),
               errno ? strerror(errno) : "it is neither a file nor a folder");
    return false;
}

static int by_name(const FTSENT **first, const FTSENT **second) {
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

void ao_add_copy_at(ao_site site, ao_node *node, const char *path, const char *real_path) {
    char *root = must_have(strdup(real_path && *real_path ? real_path : "."));
    for (size_t size = strlen(root); size > 1 && root[size - 1] == '/';) root[--size] = 0;
    FTS *walk = must_have(fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    for (const FTSENT *entry; (entry = fts_read(walk)) && copy_entry(site, node, path, entry, strlen(root));)
        continue;
    fts_close(walk);
    free(root);
}

/* Makes the folders that lead to it. What is there stays. */
static inode *put_path(machine *machine, const char *path, mode_t mode, const char *bytes, size_t size) {
    inode *at = machine->state.disk->root;
    for (path += strspn(path, "/"); *path && S_ISDIR(at->mode);) {
        size_t name_size = strcspn(path, "/");
        char *name = machine_copy_text(machine, path, name_size);
        path += name_size + strspn(path + name_size, "/");
        inode *found = folder_find(at, name);
        if (!found) {
            folder_set(machine, at, name, found = inode_make(machine, *path ? S_IFDIR | 0755 : mode));
            if (!*path) found->bytes = (char *)bytes, found->size = found->stored = size;
        }
        at = found;
    }
    return at;
}

/* A snapshot's files win over the model's, and a later file of the model's over an earlier one. */
void disk_add_first_files(machine *machine) {
    static const char *const folders[] = {"/data",    "/tmp",     "/etc",     "/run",
                                          "/var/log", "/var/run", "/var/tmp", "/var/lib"};
    static const struct {
        const char *path;
        device device;
    } devices[] = {{"/dev/null", DEVICE_NULL},     {"/dev/zero", DEVICE_ZERO},
                   {"/dev/random", DEVICE_RANDOM}, {"/dev/urandom", DEVICE_RANDOM},
                   {"/dev/stdout", DEVICE_OUTPUT}, {"/dev/stderr", DEVICE_OUTPUT}};
    for (size_t at = 0; at < COUNT_OF(folders); at++) put_path(machine, folders[at], S_IFDIR | 0755, NULL, 0);
    for (size_t at = 0; at < COUNT_OF(devices); at++)
        put_path(machine, devices[at].path, S_IFCHR | 0666, NULL, 0)->device = devices[at].device;
    for (const char *key = NULL; (key = ao_store_next(machine->node, key));) {
        size_t size = 0;
        const char *bytes = ao_store_get(machine->node, key, &size);
        if (!bytes || !is_plain_path(key)) continue;
        inode *made =
            put_path(machine, key, key[strlen(key) - 1] == '/' ? S_IFDIR | 0755 : S_IFREG | 0644, NULL, 0);
        if (S_ISREG(made->mode)) content_put(machine, made, bytes, size, 0);
    }
    for (const seed_file *each = machine->seed_files; each; each = each->earlier)
        put_path(machine, each->path.bytes, each->mode, each->content.bytes, each->content.size);
}

static const ao_text *content_of(inode *file) {
    static ao_text content;
    ao_text_clear(&content);
    ao_text_reserve(&content, file->size);
    content.size = (size_t)file_read_at(file, content.bytes, file->size, 0);
    content.bytes[content.size] = 0;
    return &content;
}

static void save_folder(const inode *folder, ao_text *path, ao_snapshot *out) {
    size_t size = path->size;
    for (const folder_entry *each = folder->entries; each; each = each->next, path->size = size) {
        bool is_folder = S_ISDIR(each->inode->mode);
        ao_text_format(path, "%s%s", each->name, is_folder ? "/" : "");
        if (is_folder && !each->inode->entries) ao_snapshot_put(out, path->bytes, "", 0);
        if (is_folder) save_folder(each->inode, path, out);
        if (S_ISREG(each->inode->mode))
            ao_snapshot_put(out, path->bytes, content_of(each->inode)->bytes, each->inode->size);
    }
}

void disk_save(ao_node *node, void *unused, ao_snapshot *out) {
    (void)unused;
    ao_text path = {0};
    ao_text_add(&path, "/");
    save_folder(disk_root(machine_of(node)), &path, out);
    ao_text_free(&path);
}

static inode *find_for_model(ao_node *node, const char *path) {
    machine *machine = machine_of(node);
    inode *found = NULL;
    if (machine) path_find(machine, folder_find(disk_root(machine), "data"), path, true, &found);
    return found;
}

const char *ao_machine_file(ao_node *node, const char *path, size_t *size) {
    inode *file = find_for_model(node, path);
    if (!file || !S_ISREG(file->mode)) return NULL;
    if (size) *size = file->size;
    return content_of(file)->bytes;
}

const char *ao_machine_entry(ao_node *node, const char *folder, size_t index) {
    const inode *found = find_for_model(node, folder);
    const folder_entry *entry = found ? found->entries : NULL;
    while (entry && index--) entry = entry->next;
    return entry ? entry->name : NULL;
}
