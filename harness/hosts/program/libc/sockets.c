/* The calls on sockets, but for their options. */
#include "program/libc/addresses.h"

#include <arpa/inet.h>

enum { PATH_OFFSET = offsetof(struct sockaddr_un, sun_path) };

int socket_of(int number, network_socket **socket) {
    handle *found = find_handle(number);
    return !found ? -EBADF : (*socket = as_socket(found)) ? 0 : -ENOTSOCK;
}

int endpoint_read(const struct sockaddr *from, socklen_t size, endpoint *out) {
    union {
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } copy = {0};
    memcpy(&copy, from, LESSER(size, sizeof copy));
    if (size <
        (copy.v4.sin_family == AF_INET6 ? offsetof(struct sockaddr_in6, sin6_scope_id) : sizeof copy.v4))
        return -EINVAL;
    *out = (endpoint){ntohl(copy.v4.sin_addr.s_addr), ntohs(copy.v4.sin_port), false};
    if (copy.v4.sin_family != AF_INET6) return copy.v4.sin_family == AF_INET ? 0 : -EAFNOSUPPORT;
    const struct in6_addr *host = &copy.v6.sin6_addr;
    out->is_v6 = !IN6_IS_ADDR_V4MAPPED(host);
    out->host = IN6_IS_ADDR_LOOPBACK(host) ? LOOPBACK_HOST : ntohl(host->s6_addr32[3]);
    return !out->is_v6 || IN6_IS_ADDR_LOOPBACK(host) || IN6_IS_ADDR_UNSPECIFIED(host) ? 0 : -ENETUNREACH;
}

socklen_t endpoint_write(endpoint endpoint, int family, struct sockaddr_storage *out) {
    struct sockaddr_in v4 = {AF_INET, htons(endpoint.port), {htonl(endpoint.host)}, {0}};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = v4.sin_port};
    v6.sin6_addr.s6_addr32[2] = endpoint.is_v6 ? 0 : htonl(0xffff);
    v6.sin6_addr.s6_addr32[3] = endpoint.is_v6 ? htonl(!!endpoint.host) : v4.sin_addr.s_addr;
    socklen_t size = family == AF_INET ? sizeof v4 : sizeof v6;
    memcpy(out, family == AF_INET ? (void *)&v4 : (void *)&v6, size);
    return size;
}

static int read_address(const network_socket *socket, const struct sockaddr *from, socklen_t size,
                        socket_address *out) {
    *out = (socket_address){0};
    if (size < sizeof from->sa_family) return -EINVAL;
    if (!from) return -EFAULT;
    if (socket->family != AF_UNIX) {
        int error = endpoint_read(from, size, &out->inet);
        if (error || from->sa_family == socket->family)
            return error ? error : socket->is_v6_only && !out->inet.is_v6 ? -ENETUNREACH : 0;
        return socket->family == AF_INET ? -EAFNOSUPPORT : socket->type == SOCK_DGRAM ? 0 : -EINVAL;
    }
    if (from->sa_family != AF_UNIX || size > sizeof(struct sockaddr_un)) return -EINVAL;
    memcpy(out->path, (const char *)from + PATH_OFFSET, size - PATH_OFFSET);
    out->path_size = (uint8_t)(*out->path ? strlen(out->path) + 1 : size - PATH_OFFSET);
    return 0;
}

static int read_target(const network_socket *socket, const struct sockaddr *from, socklen_t size,
                       socket_address *out) {
    inode *named;
    int error = read_address(socket, from, size, out);
    if (error || !*out->path ||
        (error = path_find(the_machine, the_process->folder, out->path, true, &named)))
        return error;
    out->inode = named->number;
    return 0;
}

static void write_address(const network_socket *socket, const socket_address *address, void *out,
                          socklen_t *size) {
    struct sockaddr_storage whole = {.ss_family = AF_UNIX};
    if (!out) return;
    memcpy((char *)&whole + PATH_OFFSET, address->path, address->path_size);
    socklen_t own_size = socket->family == AF_UNIX ? (socklen_t)(PATH_OFFSET + address->path_size)
                                                   : endpoint_write(address->inet, socket->family, &whole);
    memcpy(out, &whole, LESSER(*size, own_size));
    *size = own_size;
}

static int check_kind(int family, int type, int protocol) {
    if (type & ~0xf || type > SOCK_PACKET) return -EINVAL;
    if (family != AF_UNIX && family != AF_INET && family != AF_INET6) return -EAFNOSUPPORT;
    if (family == AF_UNIX && type == SOCK_SEQPACKET)
        refuse("socket for SOCK_SEQPACKET, which is not simulated");
    if (type != SOCK_STREAM && type != SOCK_DGRAM) return type == SOCK_RAW ? -EPERM : -ESOCKTNOSUPPORT;
    return !protocol || protocol == (family == AF_UNIX     ? PF_UNIX
                                     : type == SOCK_STREAM ? IPPROTO_TCP
                                                           : IPPROTO_UDP)
               ? 0
               : -EPROTONOSUPPORT;
}

CALL(int, socket, int family, int type_and_flags, int protocol) {
    int type = type_and_flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC), error = check_kind(family, type, protocol);
    return finish_int(
        error ? error : add_descriptor(&socket_open(the_machine, family, type)->handle, type_and_flags));
}

CALL(int, socketpair, int family, int type_and_flags, int protocol, int numbers[2]) {
    int type = type_and_flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC), error = check_kind(family, type, protocol);
    if (error || family != AF_UNIX) return finish_int(error ? error : -EOPNOTSUPP);
    network_socket *first = socket_open(the_machine, family, type),
                   *second = socket_open(the_machine, family, type);
    socket_pair(first, second);
    return finish_int(add_two_descriptors(&first->handle, &second->handle, type_and_flags, numbers));
}

static int name_unix_socket(const network_socket *socket, socket_address *address) {
    inode *made;
    if (!address->path_size)
        address->path_size =
            (uint8_t)(1 + snprintf(address->path + 1, 6, "%05x", ++the_machine->state.ports & 0xfffff));
    if (!*address->path || socket->is_bound) return 0;
    int error = name_make(the_machine, the_process->folder, address->path,
                          S_IFSOCK | (0777 & ~the_process->mask), NULL, &made);
    if (!error) address->inode = made->number;
    return error == -EEXIST ? -EADDRINUSE : error;
}

CALL(int, bind, int number, const struct sockaddr *from, socklen_t size) {
    network_socket *socket;
    socket_address address;
    int error = socket_of(number, &socket);
    if (!error) error = read_address(socket, from, size, &address);
    if (!error && socket->family == AF_UNIX) error = name_unix_socket(socket, &address);
    return finish_int(error == -ENETUNREACH ? -EADDRNOTAVAIL : error ? error : socket_bind(socket, &address));
}

CALL(int, listen, int number) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    return finish_int(error ? error : socket_listen(socket));
}

static ssize_t try_accept(const attempt *self) {
    return socket_accept(as_socket(self->handle), self->argument);
}

CALL(int, accept4, int number, void *from, socklen_t *size, int flags) {
    network_socket *listener, *accepted = NULL;
    thread_pass_switch("accept");
    int error = flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC) ? -EINVAL : socket_of(number, &listener);
    if (!error &&
        (rlim_t)descriptors_first_free(&the_process->descriptors, 0) >= the_process->file_limit.rlim_cur)
        error = -EMFILE;
    if (!error)
        error = (int)attempt_until_ready(
            &(attempt){"accept", &listener->handle, try_accept, POLLIN, .argument = &accepted});
    if (error || !accepted) return finish_int(error);
    write_address(accepted, &accepted->remote, from, size);
    return finish_int(add_descriptor(&accepted->handle, flags));
}

CALL(int, accept, int number, void *from, socklen_t *size) {
    return simulated_accept4(number, from, size, 0);
}

static ssize_t try_finish_connect(const attempt *self) {
    return socket_finish_connect(as_socket(self->handle));
}

static int connect_socket(network_socket *socket, const struct sockaddr *to, socklen_t size) {
    socket_address address;
    if (to && size >= sizeof to->sa_family && to->sa_family == AF_UNSPEC && socket->type == SOCK_DGRAM) {
        socket->state = SOCKET_NEW;
        return 0;
    }
    int error = read_target(socket, to, size, &address);
    if (!error) error = socket_connect(socket, &address);
    /* The first call after a connection has been made in the background succeeds. */
    if (error == -EISCONN && socket->was_connecting) error = 0;
    socket->was_connecting = error == -EINPROGRESS || error == -EALREADY;
    if (!socket->was_connecting || socket->handle.flags & O_NONBLOCK) return error;
    socket->was_connecting = false;
    error = (int)attempt_until_ready(
        &(attempt){"connect", &socket->handle, try_finish_connect, .events = POLLOUT});
    return error == -EAGAIN ? -EINPROGRESS : error;
}

CALL(int, connect, int number, const struct sockaddr *to, socklen_t size) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    return finish_int(error ? error : connect_socket(socket, to, size));
}

CALL(int, shutdown, int number, int how) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    return finish_int(error ? error : socket_shut_down(socket, how));
}

CALL(int, getsockname, int number, void *out, socklen_t *size) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    if (!error) write_address(socket, &socket->local, out, size);
    return finish_int(error);
}

CALL(int, getpeername, int number, void *out, socklen_t *size) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    if (!error && socket->state != SOCKET_CONNECTED &&
        (socket->family != AF_UNIX || socket->state != SOCKET_BROKEN))
        error = -ENOTCONN;
    if (!error) write_address(socket, &socket->remote, out, size);
    return finish_int(error);
}

static ssize_t try_send(const attempt *self) {
    return socket_send(as_socket(self->handle), self->bytes, self->size, self->argument);
}

static ssize_t send_to(int number, const void *bytes, size_t size, int flags, const struct sockaddr *to,
                       socklen_t to_size) {
    network_socket *socket;
    socket_address address;
    thread_pass_switch("write");
    int error = socket_of(number, &socket);
    if (error) return error;
    if (flags & (MSG_OOB | MSG_FASTOPEN)) refuse("send with MSG_OOB or MSG_FASTOPEN, which is not simulated");
    bool has_target = to && to_size && socket->type == SOCK_DGRAM;
    if (has_target && (error = read_target(socket, to, to_size, &address))) return error;
    bool signals = socket->type == SOCK_STREAM && !(flags & MSG_NOSIGNAL);
    ssize_t result =
        attempt_until_whole((attempt){"send", &socket->handle, try_send, POLLOUT, (void *)bytes, size,
                                      has_target ? &address : NULL, .never_waits = flags & MSG_DONTWAIT});
    return signals ? signal_broken_pipe(result) : result;
}

CALL(ssize_t, sendto, int number, const void *bytes, size_t size, int flags, const struct sockaddr *to,
     socklen_t to_size) {
    return finish(send_to(number, bytes, size, flags, to, to_size));
}

CALL(ssize_t, send, int number, const void *bytes, size_t size, int flags) {
    return finish(send_to(number, bytes, size, flags, NULL, 0));
}

CALL(ssize_t, sendmsg, int number, struct msghdr *message, int flags) {
    for (struct cmsghdr *each = CMSG_FIRSTHDR(message); each; each = CMSG_NXTHDR(message, each))
        if (each->cmsg_level == SOL_SOCKET)
            refuse("sendmsg to pass descriptors or credentials, which is not simulated");
    size_t size;
    char *joined = parts_join(message->msg_iov, message->msg_iovlen, true, &size);
    ssize_t result =
        joined ? send_to(number, joined, size, flags, message->msg_name, message->msg_namelen) : -EMSGSIZE;
    process_give_back(joined);
    return finish(result);
}

static ssize_t try_receive(const attempt *self) {
    return socket_receive(as_socket(self->handle), self->bytes, self->size, self->flags, self->argument);
}

static ssize_t receive_from(int number, void *bytes, size_t size, int flags, void *from,
                            socklen_t *from_size) {
    network_socket *socket;
    socket_address address = {0};
    thread_pass_switch("read");
    int error = socket_of(number, &socket);
    if (error || flags & (MSG_OOB | MSG_ERRQUEUE)) return error ? error : flags & MSG_OOB ? -EINVAL : -EAGAIN;
    const network_socket before = *socket;
    attempt attempt = {"recv",   &socket->handle, try_receive,         POLLIN, bytes, size,
                       &address, flags,           flags & MSG_DONTWAIT};
    bool wants_all = flags & MSG_WAITALL && !(flags & MSG_PEEK) && before.type == SOCK_STREAM;
    ssize_t result = wants_all ? attempt_until_whole(attempt) : attempt_until_ready(&attempt);
    if (!result || flags & MSG_PEEK) thread_note_poll();
    if (result < 0 || !from) return result;
    if (before.type == SOCK_STREAM || (before.family == AF_UNIX && !address.path_size))
        *from_size = 0;
    else
        write_address(&before, &address, from, from_size);
    return result;
}

CALL(ssize_t, recvfrom, int number, void *bytes, size_t size, int flags, void *from, socklen_t *from_size) {
    return finish(receive_from(number, bytes, size, flags, from, from_size));
}

CALL(ssize_t, __recvfrom_chk, int number, void *bytes, size_t size, size_t room, int flags, void *from,
     socklen_t *from_size) {
    (void)room;
    return simulated_recvfrom(number, bytes, size, flags, from, from_size);
}

CALL(ssize_t, recv, int number, void *bytes, size_t size, int flags) {
    return simulated_recvfrom(number, bytes, size, flags, NULL, NULL);
}

CALL(ssize_t, __recv_chk, int number, void *bytes, size_t size, size_t room, int flags) {
    (void)room;
    return simulated_recv(number, bytes, size, flags);
}

CALL(ssize_t, recvmsg, int number, struct msghdr *message, int flags) {
    network_socket *socket;
    size_t size;
    int error = socket_of(number, &socket);
    char *joined = error ? NULL : parts_join(message->msg_iov, message->msg_iovlen, false, &size);
    if (!joined) return finish(error ? error : -EMSGSIZE);
    ssize_t result = receive_from(number, joined, size, flags | (socket->type == SOCK_DGRAM ? MSG_TRUNC : 0),
                                  message->msg_name, &message->msg_namelen);
    if (result >= 0) {
        parts_fill(message->msg_iov, joined, LESSER((size_t)result, size));
        message->msg_flags = (size_t)result > size ? MSG_TRUNC : 0;
        message->msg_controllen = 0;
    }
    process_give_back(joined);
    return finish(flags & MSG_TRUNC ? result : LESSER(result, (ssize_t)size));
}

static int move_messages(ssize_t (*move)(int, struct msghdr *, int), int number, struct mmsghdr *messages,
                         unsigned count, int flags) {
    for (unsigned at = 0; at < count; at++) {
        ssize_t size =
            move(number, &messages[at].msg_hdr, flags | (at && flags & MSG_WAITFORONE ? MSG_DONTWAIT : 0));
        if (size < 0) return at ? (int)at : -1;
        messages[at].msg_len = (unsigned)size;
    }
    return (int)count;
}

CALL(int, sendmmsg, int number, struct mmsghdr *messages, unsigned count, int flags) {
    return move_messages(simulated_sendmsg, number, messages, count, flags);
}

CALL(int, recvmmsg, int number, struct mmsghdr *messages, unsigned count, int flags,
     const struct timespec *timeout) {
    if (timeout) refuse("recvmmsg with a timeout, which is not simulated");
    return move_messages(simulated_recvmsg, number, messages, count, flags);
}
