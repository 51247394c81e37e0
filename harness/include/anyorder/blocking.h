/* Nodes that run on their own stack, with their own main loop, and wait in a receive, a call or a sleep. */
#ifndef ANYORDER_BLOCKING_H
#define ANYORDER_BLOCKING_H

#include <anyorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like ao_add_node(), but `start` runs on a stack of its own and may wait. A crash discards the stack, and
 * `start` runs again. The node may also have ordinary handlers, which run while it waits. */
ao_node *ao_add_blocking_node_at(ao_site site, ao_world *world, ao_node_config config);
#define ao_add_blocking_node(world, ...) \
    ao_add_blocking_node_at(AO_HERE, world, AO_STRUCT(ao_node_config, .name = __VA_ARGS__))

/* Has messages, commands or timers of a type, or of "*", go to ao_receive(). A message waits in the node's
 * inbox, also through a crash, until it is taken; a command is not given before the node waits for it. */
typedef struct ao_accept_config {
    const char *type;
    bool optional; /* as in ao_handler */
    void (*describe)(const ao_message *message, ao_fields *out);
} ao_accept_config;
void ao_accept_at(ao_site site, ao_node *node, ao_accept_config config);
#define ao_accept(node, ...) ao_accept_at(AO_HERE, node, AO_STRUCT(ao_accept_config, .type = __VA_ARGS__))

/* Waits for the first that matches, and leaves the others in the inbox. NULL at the timeout. The result is
 * valid until the next receive or call, but a command's arguments only until the node next waits. */
typedef struct ao_receive_config {
    const char *type;   /* NULL for any */
    int64_t timeout_us; /* 0 waits for ever; to poll, wait 1 us */
    const char *from;   /* NULL for any */
} ao_receive_config;
const ao_message *ao_receive_at(ao_site site, ao_node *node, ao_receive_config config);
#define ao_receive(node, ...) ao_receive_at(AO_HERE, node, AO_STRUCT(ao_receive_config, .type = __VA_ARGS__))

/* Sends, and waits for the receiver's reply. NULL at the timeout. */
typedef struct ao_call_config {
    const char *to;
    const char *type;
    const void *payload;
    size_t size;
    const char *reply;  /* its type, which the node must accept; NULL means the request's */
    int64_t timeout_us; /* 0 waits for ever */
    /* A reply must start with the same this many bytes as the request, such as a call's number. Others are
     * late replies to earlier calls, and are thrown away. With 0, any reply is taken, as on a bare
     * connection. */
    size_t key_size;
} ao_call_config;
const ao_message *ao_call_at(ao_site site, ao_node *node, ao_call_config config);
#define ao_call(node, ...) ao_call_at(AO_HERE, node, AO_STRUCT(ao_call_config, .to = __VA_ARGS__))

/* Timeouts and sleeps are the node's timer "Wake". A loop around them that never ends settles as a periodic
 * timer does. A node that is left waiting where the reference run leaves none is `stuck`. */
void ao_sleep_at(ao_site site, ao_node *node, int64_t duration_us);
#define ao_sleep(node, duration_us) ao_sleep_at(AO_HERE, node, duration_us)

/* For code that waits for something of its own: waits until a handler of the node calls ao_unblock(), and is
 * false at the timeout. `name` is that of the finding if it is left waiting. */
bool ao_block_at(ao_site site, ao_node *node, const char *name, int64_t timeout_us);
#define ao_block(...) ao_block_at(AO_HERE, __VA_ARGS__)
void ao_unblock(ao_node *node); /* does nothing unless the node is in ao_block() */

#ifdef __cplusplus
}
#endif

#endif
