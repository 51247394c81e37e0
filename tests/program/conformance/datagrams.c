/* UDP on the loopback address, and Unix sockets. */
#include "show.h"

#include <arpa/inet.h>
#include <sys/ioctl.h>
#include <sys/un.h>

static char bytes[70000];

static void udp(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}, from;
    struct sockaddr *to = (struct sockaddr *)&address;
    socklen_t size = sizeof from;
    int receiver = socket(AF_INET, SOCK_DGRAM, 0), sender = socket(AF_INET, SOCK_DGRAM, 0), count;
    SHOW(bind(receiver, to, size) + getsockname(receiver, to, &size) + events_of(receiver));
    SHOW(listen(receiver, 1));
    SHOW(send(sender, "a", 1, 0));
    SHOW(sendto(sender, bytes, sizeof bytes, 0, to, size));
    SHOW(sendto(sender, "first", 5, 0, to, size) + sendto(sender, "", 0, 0, to, size) +
         connect(sender, to, size) + write(sender, "third", 5));
    settle();
    SHOW(ioctl(receiver, FIONREAD, &count) + count);
    SHOW(recv(receiver, bytes, 1, MSG_PEEK | MSG_TRUNC));
    SHOW(recvfrom(receiver, bytes, 2, 0, (struct sockaddr *)&from, &size) + size);
    SHOW_TEXT(inet_ntoa(from.sin_addr));
    SHOW(recv(receiver, bytes, 9, 0));
    struct iovec parts[] = {{bytes, 1}, {bytes + 1, 2}};
    struct mmsghdr messages[3] = {{.msg_hdr = {.msg_iov = parts, .msg_iovlen = 2}}};
    messages[2] = messages[1] = messages[0];
    SHOW(recvmsg(receiver, &messages->msg_hdr, 0) + messages->msg_hdr.msg_flags);
    SHOW_TEXT(bytes);
    SHOW(sendmsg(sender, &messages->msg_hdr, 0) + sendmmsg(sender, messages, 1, 0));
    settle();
    SHOW(recvmmsg(receiver, messages, 3, MSG_WAITFORONE, NULL) + messages[1].msg_len);
    SHOW(recvmmsg(receiver, messages, 3, MSG_DONTWAIT, NULL));
    close(receiver);
    SHOW(write(sender, "a", 1));
    settle();
    SHOW(events_of(sender));
    SHOW(recv(sender, bytes, 9, MSG_DONTWAIT));
    SHOW(recv(sender, bytes, 9, MSG_DONTWAIT));
    closefrom(3);
}

static void named(void) {
    struct sockaddr_un address = {AF_UNIX, "place"}, seen;
    struct sockaddr *to = (struct sockaddr *)&address;
    struct stat status;
    socklen_t size = sizeof seen;
    int listener = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
    SHOW(connect(client, to, size));
    SHOW(listen(listener, 1));
    SHOW(bind(listener, to, size) + stat("place", &status) + S_ISSOCK(status.st_mode));
    SHOW(bind(client, to, size));
    SHOW(open("place", O_RDONLY));
    SHOW(connect(client, to, size));
    SHOW(listen(listener, 1) + connect(client, to, size) + write(client, "early", 5));
    SHOW(getpeername(client, (struct sockaddr *)&seen, &size) + size);
    SHOW_TEXT(seen.sun_path);
    int server = accept(listener, (struct sockaddr *)&seen, &size);
    SHOW(size + read(server, bytes, 9));
    struct ucred peer;
    SHOW(getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) +
         (peer.pid == getpid()));
    SHOW(setsockopt(server, IPPROTO_TCP, 1, &(int){1}, sizeof(int)));
    close(listener);
    SHOW(connect(socket(AF_UNIX, SOCK_STREAM, 0), to, sizeof address));
    int receiver = socket(AF_UNIX, SOCK_DGRAM, 0);
    SHOW(unlink("place") + bind(receiver, to, sizeof address) +
         sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "ab", 2, 0, to, sizeof address));
    SHOW(read(receiver, bytes, 9));
    closefrom(3);
}

static void pairs(void) {
    int ends[2];
    SHOW(socketpair(AF_INET, SOCK_STREAM, 0, ends));
    SHOW(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) + write(ends[0], "a", 1) +
         write(ends[0], "b", 1));
    close(ends[0]);
    SHOW(events_of(ends[1]));
    SHOW(read(ends[1], bytes, 9) + 10 * read(ends[1], bytes, 9));
    SHOW(send(ends[1], "a", 1, MSG_NOSIGNAL));
    SHOW(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) + write(ends[0], "unread", 6) + close(ends[1]));
    SHOW(read(ends[0], bytes, 9));
    SHOW(read(ends[0], bytes, 9));
    SHOW(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) + write(ends[0], "a", 1) + write(ends[0], "bc", 2));
    SHOW(read(ends[1], bytes, 9) + close(ends[1]));
    SHOW(write(ends[0], "a", 1));
}

int main(void) {
    udp();
    named();
    pairs();
}
