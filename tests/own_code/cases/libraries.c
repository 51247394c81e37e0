/* Calls of library.c, as each way to link it has it. */
#include "cases.h"
#include "library.h"

#include <zlib.h>

#define IS_SIMULATED(prefix) (prefix##_time() == SIMULATED_TIME && prefix##_parent() == WRAPPED_PARENT)

static void ordinary(void) {
    assert(object_count() == 11 && archive_count() == 11);
    assert(linked_count() > 10 && shared_count() > 10 && harmless_count() > 10);
    assert(IS_SIMULATED(object) && IS_SIMULATED(archive) && IS_SIMULATED(linked) && IS_SIMULATED(shared));
    assert(vouched_parent() > 0 && crc32(0, (const Bytef *)"a", 1) == 0xe8b7be43);
}

void perform(const char *name) {
    int performed = 0;
    CASE("ordinary") ordinary();
    CASE("object") object_remove("victim");
    CASE("archive") archive_remove("victim");
    CASE("linked") linked_remove("victim");
    CASE("indirect") linked_remove_by_inner("victim");
    CASE("shared") shared_remove("victim");
    CASE("inner") shared_remove_by_inner("victim");
    CASE("loose") tower_remove("victim");
    assert(performed);
}
