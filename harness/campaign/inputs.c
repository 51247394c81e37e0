/* The folder of inputs that a campaign's engines share. */
#include "campaign/inputs.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define AFL_PREFIX "id:"

enum { OWN_NAME_SIZE = 16, LIBFUZZER_NAME_SIZE = 40 };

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
    bool valid = path_is_absent(from) || folder_list(from, "", &all, problem);
    for (; valid && *copied < all.list.count; ++*copied) {
        valid = input_file_read(all.list.items[*copied], &bytes, problem);
        if (valid && bytes.size) valid = inputs_add(folder, bytes.bytes, bytes.size, problem);
    }
    text_free(&bytes);
    paths_free(&all);
    return valid;
}

bool is_named_as_input(const char *name) {
    size_t digits = strspn(name, "0123456789abcdef");
    return (!name[digits] && (digits == OWN_NAME_SIZE || digits == LIBFUZZER_NAME_SIZE)) ||
           string_starts(name, AFL_PREFIX);
}

bool inputs_remove_unneeded(const survey *survey, size_t *removed, problem *problem) {
    FOR_EACH(input, survey->inputs) {
        if (input->is_needed || !is_named_as_input(file_name(input->path))) continue;
        if (unlink(input->path))
            return problem_set(problem, "cannot remove %s: %s", input->path, strerror(errno));
        ++*removed;
    }
    return true;
}
