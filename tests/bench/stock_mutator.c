/* Puts libFuzzer's own byte mutations in the place of anyorder's mutator, through the linker's --wrap. */
#include <stddef.h>
#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

size_t __wrap_anyorder_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed) {
    (void)seed;
    return LLVMFuzzerMutate(bytes, size, room);
}
