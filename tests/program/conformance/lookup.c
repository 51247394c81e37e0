/* Names of hosts, services and interfaces. None needs a name server. */
#include "show.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <sys/utsname.h>

static void look_up(const char *host, const char *service, int family, int type, int flags) {
    struct addrinfo *list = NULL;
    int error =
        getaddrinfo(host, service,
                    &(struct addrinfo){.ai_flags = flags, .ai_family = family, .ai_socktype = type}, &list);
    printf("%s %s: %d\n", host ? host : "-", service ? service : "-", error);
    for (struct addrinfo *each = list; each; each = each->ai_next) {
        char name[64], port[8];
        getnameinfo(each->ai_addr, each->ai_addrlen, name, sizeof name, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
        printf("  %s %s %d %d %s\n", name, port, each->ai_socktype, each->ai_protocol,
               each->ai_canonname ? each->ai_canonname : "");
        SHOW(getnameinfo(each->ai_addr, each->ai_addrlen, name, 2, NULL, 0, NI_NUMERICHOST));
    }
    if (list) freeaddrinfo(list);
}

int main(void) {
    look_up(NULL, NULL, AF_UNSPEC, 0, 0);
    look_up("127.0.0.1", "80", AF_UNSPEC, 0, AI_CANONNAME);
    look_up("127.0.0.1", "no-such-service", AF_INET, SOCK_STREAM, 0);
    look_up("127.0.0.1", "http", AF_INET, SOCK_STREAM, AI_NUMERICSERV);
    look_up("127.0.0.1", NULL, AF_INET6, SOCK_STREAM, 0);
    look_up("127.0.0.1", NULL, AF_INET6, SOCK_STREAM, AI_V4MAPPED);
    look_up("127.0.0.1", NULL, 99, 0, 0);
    look_up("::1", "1", AF_UNSPEC, SOCK_DGRAM, 0);
    look_up("::1", "1", AF_INET, SOCK_DGRAM, 0);
    look_up("localhost", "1", AF_INET, SOCK_STREAM, AI_NUMERICHOST);
    look_up(NULL, "7", AF_INET, SOCK_STREAM, AI_PASSIVE);
    look_up(NULL, "7", AF_INET6, SOCK_STREAM, AI_PASSIVE);
    look_up(NULL, "7", AF_INET, SOCK_STREAM, 0);

    char room[1024];
    struct hostent entry, *found;
    int error;
    SHOW_TEXT(inet_ntoa(*(struct in_addr *)gethostbyname("localhost")->h_addr_list[0]));
    SHOW(gethostbyname_r("127.0.0.1", &entry, room, sizeof room, &found, &error) + found->h_length);
    SHOW(gethostbyname_r("localhost", &entry, room, 8, &found, &error));
    SHOW(ntohs(getservbyname("http", "tcp")->s_port) + !getservbyname("no-such-service", NULL));
    SHOW(getprotobyname("tcp")->p_proto + !getprotobyname("none"));
    struct protoent protocol, *known;
    SHOW(getprotobyname_r("udp", &protocol, room, sizeof room, &known) + known->p_proto);
    SHOW_TEXT(getprotobynumber(IPPROTO_UDP)->p_name);

    struct ifaddrs *list;
    SHOW(getifaddrs(&list));
    for (struct ifaddrs *each = list; each; each = each->ifa_next)
        if (each->ifa_flags & IFF_LOOPBACK && each->ifa_addr && each->ifa_addr->sa_family == AF_INET)
            SHOW_TEXT(each->ifa_name);
    freeifaddrs(list);
    SHOW_TEXT(if_indextoname(if_nametoindex("lo"), room));
    SHOW(if_nametoindex("none") ? 0 : -1);
    SHOW_POINTER(if_indextoname(99999, room));

    struct utsname system;
    SHOW(uname(&system) + gethostname(room, sizeof room) + strcmp(room, system.nodename));
    SHOW(gethostname(room, 1));
    SHOW_TEXT(system.sysname);
}
