/* The transport half of `raft_io`: each of libraft's messages is one of anyorder's, of the same name. */
#ifndef RAFT_MODEL_NETWORK_H
#define RAFT_MODEL_NETWORK_H

#include <anyorder.h>
#include <raft.h>

struct network {
    raft_io_recv_cb receive;
    bool honest_replies;
    const struct raft_append_entries *answering; /* the message that the library is handling, if it is one */
    struct sent *unconfirmed; /* sends that the library has not been called back about, oldest first */
};

void network_attach(struct network *network, struct raft_io *io);

void network_receive(ao_node *node, const ao_message *message);

/* Calls the library back about its sends. It must not be inside a call of its own. */
void network_confirm_sends(struct network *network);

void network_describe(const ao_message *message, ao_fields *out);

#endif
