/* Socket addresses as programs write them. */
#ifndef PROGRAM_ADDRESSES_H
#define PROGRAM_ADDRESSES_H

#include "machine/net/socket.h"
#include "program/libc/libc.h"

/* -EBADF or -ENOTSOCK. */
int socket_of(int number, network_socket **socket);

/* Of either family of the Internet's. An IPv6 address that no machine has gives -ENETUNREACH. */
int endpoint_read(const struct sockaddr *from, socklen_t size, endpoint *out);
/* Returns its size. */
socklen_t endpoint_write(endpoint endpoint, int family, struct sockaddr_storage *out);

#endif
