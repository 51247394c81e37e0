/* TCP on the loopback address. */
#include "show.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>

static struct sockaddr_in address;
static struct sockaddr *const any_address = (struct sockaddr *)&address;
static char bytes[1 << 16];
static int listener, client, server;

static int option_of(int socket, int level, int name) {
    int value = 0;
    return getsockopt(socket, level, name, &value, &(socklen_t){sizeof value}) ? -1 : value;
}

static void connect_afresh(void) {
    if (client) close(client), close(server);
    client = socket(AF_INET, SOCK_STREAM, 0);
    connect(client, any_address, sizeof address);
    server = accept(listener, NULL, NULL);
}

static void listening(void) {
    SHOW(socket(99, SOCK_STREAM, 0));
    SHOW(socket(AF_INET, 77, 0));
    SHOW(socket(AF_INET, SOCK_STREAM, IPPROTO_UDP));
    SHOW(listen(0, 1));
    SHOW(listen(99, 1));
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int other = socket(AF_INET, SOCK_STREAM, 0);
    SHOW(events_of(listener));
    SHOW(accept(listener, NULL, NULL));
    SHOW(read(listener, bytes, 1));
    SHOW(send(listener, bytes, 1, MSG_NOSIGNAL));
    SHOW(shutdown(listener, SHUT_RDWR));
    SHOW(getpeername(listener, any_address, &(socklen_t){sizeof address}));
    address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    SHOW(bind(other, any_address, 4));
    listener = socket(AF_INET, SOCK_STREAM, 0);
    SHOW(bind(listener, any_address, sizeof address) +
         getsockname(listener, any_address, &(socklen_t){sizeof address}) + (address.sin_port != 0));
    SHOW(bind(listener, any_address, sizeof address));
    SHOW(bind(other, any_address, sizeof address));
    SHOW(connect(other, any_address, sizeof address));
    fcntl(other, F_SETFL, O_NONBLOCK);
    SHOW(connect(other, any_address, sizeof address));
    settle();
    SHOW(events_of(other));
    SHOW(option_of(other, SOL_SOCKET, SO_ERROR));
    SHOW(option_of(other, SOL_SOCKET, SO_ERROR));
    SHOW(listen(listener, 9) + option_of(listener, SOL_SOCKET, SO_ACCEPTCONN) + events_of(listener));
    other = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    SHOW(connect(other, any_address, sizeof address));
    settle();
    SHOW(events_of(other) + 100 * events_of(listener));
    SHOW(connect(other, any_address, sizeof address));
    SHOW(connect(other, any_address, sizeof address));
    struct sockaddr_in seen, own;
    socklen_t size = sizeof seen;
    SHOW(accept4(listener, NULL, NULL, 1));
    SHOW(fcntl(accept4(listener, (struct sockaddr *)&seen, &size, SOCK_NONBLOCK), F_GETFL) + size);
    SHOW(getsockname(other, (struct sockaddr *)&own, &size) + memcmp(&own, &seen, size));
}

static void options(void) {
    connect_afresh();
    SHOW(option_of(client, SOL_SOCKET, SO_TYPE) + option_of(client, SOL_SOCKET, SO_DOMAIN) +
         option_of(client, SOL_SOCKET, SO_PROTOCOL));
    SHOW(option_of(client, IPPROTO_TCP, TCP_NODELAY));
    SHOW(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) +
         option_of(client, IPPROTO_TCP, TCP_NODELAY));
    SHOW(setsockopt(client, SOL_SOCKET, SO_RCVBUF, &(int){9000}, sizeof(int)) +
         option_of(client, SOL_SOCKET, SO_RCVBUF));
    SHOW(setsockopt(client, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, 1));
    SHOW(setsockopt(client, SOL_SOCKET, 9999, &(int){1}, sizeof(int)));
    SHOW(setsockopt(client, IPPROTO_TCP, TCP_KEEPIDLE, &(int){0}, sizeof(int)));
    SHOW(setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1000000}, sizeof(struct timeval)));
    SHOW(setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 10000}, sizeof(struct timeval)));
    SHOW(recv(client, bytes, 1, 0));
}

static void moving(void) {
    int count;
    connect_afresh();
    SHOW(recv(server, bytes, 9, MSG_DONTWAIT));
    SHOW(send(client, "abc", 3, 0) + write(client, "de", 2) + send(client, "", 0, 0));
    settle();
    SHOW(ioctl(server, FIONREAD, &count) + count);
    SHOW(recv(server, bytes, 2, MSG_PEEK) + recv(server, bytes, 4, MSG_WAITALL) + read(server, bytes + 4, 9));
    SHOW_TEXT(bytes);
    int epoll = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLOUT | EPOLLET};
    ioctl(client, FIONBIO, &(int){1});
    long sent = 0, received = 0;
    for (int round = 0; round < 3; round++, settle())
        for (ssize_t size; (size = write(client, bytes, sizeof bytes)) > 0;) sent += size;
    SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, client, &event) + epoll_wait(epoll, &event, 1, 0));
    while (received < sent) received += read(server, bytes, sizeof bytes);
    SHOW(epoll_wait(epoll, &event, 1, 5000) + received - sent);
}

static void ending(void) {
    signal(SIGPIPE, SIG_IGN);
    connect_afresh();
    SHOW(shutdown(client, 9));
    SHOW(write(client, "a", 1) + shutdown(client, SHUT_WR));
    settle();
    SHOW(write(client, "b", 1));
    SHOW(events_of(server));
    SHOW(read(server, bytes, 9) + 10 * read(server, bytes, 9));
    SHOW(write(server, "c", 1) + shutdown(server, SHUT_WR) + read(client, bytes, 9));
    settle();
    SHOW(events_of(client));

    connect_afresh();
    close(server);
    settle();
    SHOW(write(client, "a", 1)); /* the peer answers with a reset */
    settle();
    SHOW(events_of(client));
    SHOW(read(client, bytes, 9));
    SHOW(write(client, "b", 1));
    SHOW(getpeername(client, (struct sockaddr *)bytes, &(socklen_t){16}));

    for (int lingers = 0; lingers < 2; lingers++) {
        connect_afresh();
        if (lingers) setsockopt(server, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        if (!lingers) write(client, "unread", 6);
        settle();
        close(server);
        settle();
        SHOW(events_of(client));
        SHOW(lingers ? read(client, bytes, 9) : write(client, "a", 1));
        SHOW(read(client, bytes, 9));
        SHOW(write(client, "a", 1));
    }
    client = socket(AF_INET, SOCK_STREAM, 0);
    connect(client, any_address, sizeof address);
    close(listener);
    SHOW(read(client, bytes, 9));
}

int main(void) {
    listening();
    options();
    moving();
    ending();
}
