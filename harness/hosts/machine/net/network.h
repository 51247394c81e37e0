/* What the files of the network need from each other, and the machine from them. */
#ifndef MACHINE_NETWORK_H
#define MACHINE_NETWORK_H

#include "machine/net/socket.h"

extern const ao_transport stream_transport, datagram_transport;
extern const handle_kind stream_kind, datagram_kind;

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a declaration */
#define FOR_EACH_SOCKET(each, machine) \
    for (network_socket *each = (machine)->state.sockets; each; each = each->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The listener or datagram socket that takes what is sent there, or NULL. */
network_socket *socket_bound_to(machine *machine, int family, int type, const socket_address *address);
/* Gives it a port if it has none, and returns the address that a peer at `to` sees. */
endpoint socket_source(network_socket *socket, endpoint to);
void socket_forget(network_socket *socket);
/* The message type of a write: the prefix, and "data" unless the model names it. */
const char *socket_name_write(const network_socket *socket, ao_node *to, uint16_t port, const void *bytes,
                              size_t size);

/* Shows the start of what was written in a trace. */
void describe_data(ao_fields *out, const void *bytes, size_t size);

int stream_connect(network_socket *socket, const socket_address *address);

void stream_end_writing(network_socket *socket);
ssize_t stream_send(network_socket *socket, const void *bytes, size_t size);
ssize_t stream_receive(network_socket *socket, void *bytes, size_t size, int flags);
void stream_strike_reset(ao_node *node, const ao_fault *fault);
/* Ends its connections without a word to their peers. */
void network_lose_power(machine *machine);

ssize_t datagram_send(network_socket *socket, const void *bytes, size_t size, const socket_address *to);
ssize_t datagram_receive(network_socket *socket, void *bytes, size_t size, int flags, socket_address *from);

#endif
