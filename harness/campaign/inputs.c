/* The folder of inputs that a campaign's engines share. */
#include "campaign/inputs.h"

#include <inttypes.h>
#include <unistd.h>

bool inputs_add(const char *folder, const void *bytes, size_t size, problem *problem) {
    text path = {0};
    text_format(&path, "%s/%016" PRIx64, folder, hash_bytes(bytes, size, 0));
    bool added = file_exists(path.bytes) ||
                 (folder_make(folder, problem) && file_write_hastily(path.bytes, bytes, size, problem));
    text_free(&path);
    return added;
}

bool inputs_copy(const char *folder, const char *from, size_t *copied, problem *problem) {
    paths all = {0};
    text bytes = {0};
    bool valid = !folder_exists(from) || folder_list(from, "", &all, problem);
    for (; valid && *copied < all.list.count; ++*copied) {
        valid = file_read(all.list.items[*copied], &bytes, problem);
        if (valid && bytes.size) valid = inputs_add(folder, bytes.bytes, bytes.size, problem);
    }
    text_free(&bytes);
    paths_free(&all);
    return valid;
}

size_t inputs_remove_unneeded(const survey *survey) {
    size_t removed = 0;
    FOR_EACH(input, survey->inputs)
        removed += !input->is_needed && input->status < VERDICT_FAIL && !unlink(input->path);
    return removed;
}
