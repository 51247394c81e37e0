/* What is due, earliest first. Most entries are added in order, so a ring takes those and a heap the rest. */
#ifndef SIM_QUEUE_H
#define SIM_QUEUE_H

#include "base/hash.h"
#include "base/memory.h"

#include <stdbool.h>

typedef struct queue_entry {
    uint64_t order; /* breaks ties */
    int64_t at_us;
    struct event *event;
} queue_entry;

/* A zeroed queue is empty. */
typedef struct queue {
    queue_entry *ring;
    size_t head, tail, ring_size;
    int64_t ring_last_us; /* the time of the entry that it took last */
    VECTOR(queue_entry) heap;
} queue;

static inline bool queue_precedes(const queue_entry *a, const queue_entry *b) {
    return ((uint128)(uint64_t)a->at_us << 64 | a->order) < ((uint128)(uint64_t)b->at_us << 64 | b->order);
}

/* Entries are passed and copied member by member: reading whole what was just written in parts stalls the
 * CPU. */
void queue_add(queue *queue, uint64_t order, int64_t at_us, struct event *event);

void queue_remove_heap_top(queue *queue);

/* These two are for an entry whose order is higher than that of all earlier ones given to them. The first
 * makes no call, and so may refuse. */
static inline bool queue_try_newest(queue *queue, uint64_t order, int64_t at_us, struct event *event) {
    if (at_us < queue->ring_last_us || queue->tail - queue->head == queue->ring_size) return false;
    queue_entry *entry = &queue->ring[queue->tail++ & (queue->ring_size - 1)];
    entry->order = order;
    entry->at_us = queue->ring_last_us = at_us;
    entry->event = event;
    return true;
}

void queue_add_newest(queue *queue, uint64_t order, int64_t at_us, struct event *event);

/* False if nothing is due by that time. */
static inline bool queue_take(queue *queue, int64_t until_us, queue_entry *taken) {
    if (queue->head != queue->tail) {
        const queue_entry *first = &queue->ring[queue->head & (queue->ring_size - 1)];
        if (!queue->heap.count || queue_precedes(first, queue->heap.items)) {
            if (first->at_us > until_us) return false;
            *taken = *first;
            queue->head++;
            return true;
        }
    }
    if (!queue->heap.count || queue->heap.items->at_us > until_us) return false;
    *taken = *queue->heap.items;
    queue_remove_heap_top(queue);
    return true;
}

static inline bool queue_is_empty(const queue *queue) {
    return queue->head == queue->tail && !queue->heap.count;
}

static inline void queue_empty(queue *queue) {
    queue->head = queue->tail = queue->heap.count = 0;
    queue->ring_last_us = 0;
}

void queue_free(queue *queue);

#endif
