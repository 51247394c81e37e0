/* Random numbers for node code. They come from the node's stream "rand" until the code gives a seed of its
 * own; from then on they are the C library's for that seed, so that two nodes with one seed agree, as they
 * would in earnest. */
#include "isolate.h"

#include <string.h>
#include <sys/types.h>

static uint64_t draw(const char *function, uint64_t bound) {
    isolate *isolate = isolate_required(function);
    if (!isolate) return 0;
    if (ao_self()) return ao_random_at((ao_site){0}, isolate->node, "rand", bound);
    uint64_t early = ++isolate->library.early_draws * UINT64_C(0x9e3779b97f4a7c15);
    return bound ? (early >> 8) % bound : early;
}

void STAND_IN(srandom)(unsigned seed) {
    isolate *isolate = isolate_required("srand");
    if (!isolate) return;
    isolate->library.has_seed = true;
    isolate->library.generator = (struct random_data){0};
    initstate_r(seed, (char *)isolate->library.table, sizeof isolate->library.table,
                &isolate->library.generator);
}

void STAND_IN(srand)(unsigned seed) SAME_AS(anyorder_node_srandom);

long STAND_IN(random)(void) {
    if (!isolate_entered || !isolate_entered->library.has_seed)
        return (long)draw("rand", (uint64_t)RAND_MAX + 1);
    int32_t number;
    random_r(&isolate_entered->library.generator, &number);
    return number;
}

int STAND_IN(rand)(void) {
    return (int)STAND_IN(random)();
}

void STAND_IN(srand48)(long seed) {
    isolate *isolate = isolate_required("srand48");
    if (isolate) isolate->library.has_seed48 = !srand48_r(seed, &isolate->library.generator48);
}

double STAND_IN(drand48)(void) {
    double number = 0;
    if (isolate_entered && !isolate_entered->library.has_seed48) STAND_IN(srand48)((long)draw("drand48", 0));
    if (isolate_required("drand48")) drand48_r(&isolate_entered->library.generator48, &number);
    return number;
}

long STAND_IN(lrand48)(void) {
    return (long)(STAND_IN(drand48)() * 0x1p31);
}

long STAND_IN(mrand48)(void) {
    return (int32_t)(uint32_t)(STAND_IN(drand48)() * 0x1p32);
}

ssize_t STAND_IN(getrandom)(void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t bits = draw("getrandom", 0);
        memcpy((char *)bytes + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    return (ssize_t)size;
}

int STAND_IN(getentropy)(void *bytes, size_t size) {
    STAND_IN(getrandom)(bytes, size);
    return 0;
}

void STAND_IN(arc4random_buf)(void *bytes, size_t size) {
    STAND_IN(getrandom)(bytes, size);
}

uint32_t STAND_IN(arc4random_uniform)(uint32_t bound) {
    return bound ? (uint32_t)draw("arc4random", bound) : 0;
}

uint32_t STAND_IN(arc4random)(void) {
    return (uint32_t)draw("arc4random", 0);
}

/* Drawing from a std::random_device is refused, but one may be made, and that would open a real device. These
 * are libstdc++'s _M_init() and _M_fini(), and libc++'s constructor and destructor. */
static void do_nothing(void) {}
void STAND_IN(_ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)(void)
    SAME_AS(do_nothing);
void STAND_IN(_ZNSt13random_device7_M_finiEv)(void) SAME_AS(do_nothing);
void STAND_IN(_ZNSt3__113random_deviceC1ERKNS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE)(void)
    SAME_AS(do_nothing);
void STAND_IN(_ZNSt3__113random_deviceC2ERKNS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE)(void)
    SAME_AS(do_nothing);
void STAND_IN(_ZNSt3__113random_deviceD1Ev)(void) SAME_AS(do_nothing);
void STAND_IN(_ZNSt3__113random_deviceD2Ev)(void) SAME_AS(do_nothing);

/* Each node has its own, and the same in every run. */
pid_t STAND_IN(getpid)(void) {
    unsigned hash = 0;
    for (const char *name = isolate_required("getpid") ? ao_name(isolate_entered->node) : ""; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return (pid_t)(2 + hash % 32000);
}
pid_t STAND_IN(gettid)(void) SAME_AS(anyorder_node_getpid);
