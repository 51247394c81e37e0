/* The heap and the growth of the queue. */
#include "sim/queue.h"

void queue_add(queue *queue, uint64_t order, int64_t at_us, struct event *event) {
    queue_entry entry = {order, at_us, event};
    vector_reserve(queue->heap, queue->heap.count + 1);
    queue_entry *heap = queue->heap.items;
    size_t at = queue->heap.count++;
    for (; at && queue_precedes(&entry, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

void queue_remove_heap_top(queue *queue) {
    queue_entry *heap = queue->heap.items;
    size_t count = --queue->heap.count, at = 0;
    const queue_entry *last = &heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += queue_precedes(&heap[child + 1],
                                &heap[child]); /* at worst that is `last`, which stops the loop */
        if (!queue_precedes(&heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = *last;
}

static void grow_ring(queue *queue) {
    size_t size = queue->ring_size ? queue->ring_size * 2 : 64;
    queue_entry *ring = memory_zeroed(size * sizeof *ring);
    for (size_t at = queue->head; at != queue->tail; at++)
        ring[at & (size - 1)] = queue->ring[at & (queue->ring_size - 1)];
    free(queue->ring);
    queue->ring = ring;
    queue->ring_size = size;
}

void queue_add_newest(queue *queue, uint64_t order, int64_t at_us, struct event *event) {
    if (queue->tail - queue->head == queue->ring_size) grow_ring(queue);
    if (!queue_try_newest(queue, order, at_us, event)) queue_add(queue, order, at_us, event);
}

void queue_free(queue *queue) {
    free(queue->ring);
    vector_free(queue->heap);
    *queue = (struct queue){0};
}
