/* The names of hosts, services, protocols and interfaces. */
#include "program/libc/addresses.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

typedef struct address_entry {
    struct addrinfo head;
    struct sockaddr_storage address;
} address_entry;

static const struct {
    const char *name;
    uint16_t port;
} services[] = {{"domain", 53}, {"http", 80}, {"https", 443}};

static int read_service(const char *service, int flags, uint16_t *port) {
    char *end;
    unsigned long number = service ? strtoul(service, &end, 10) : 0;
    *port = (uint16_t)number;
    if (!service || !*end) return 0;
    if (flags & AI_NUMERICSERV) return EAI_NONAME;
    for (size_t at = 0; at < COUNT_OF(services); at++)
        if (!strcmp(service, services[at].name)) *port = services[at].port;
    return *port && end == service ? 0 : EAI_SERVICE;
}

static struct addrinfo **add_entries(struct addrinfo **link, const struct addrinfo *hints,
                                     const struct sockaddr_storage *address, socklen_t size) {
    static const int kinds[][2] = {{SOCK_STREAM, IPPROTO_TCP}, {SOCK_DGRAM, IPPROTO_UDP}, {SOCK_RAW, 0}};
    for (size_t at = 0; at < COUNT_OF(kinds); at++) {
        if ((hints->ai_socktype && hints->ai_socktype != kinds[at][0]) ||
            (hints->ai_protocol && hints->ai_protocol != kinds[at][1]))
            continue;
        address_entry *added = process_take(sizeof *added);
        *added = (address_entry){{hints->ai_flags, address->ss_family, kinds[at][0], kinds[at][1], size,
                                  (struct sockaddr *)&added->address, NULL, NULL},
                                 *address};
        *link = &added->head;
        link = &added->head.ai_next;
    }
    return link;
}

static int add_host(struct addrinfo **link, const struct addrinfo *hints, const char *host, uint16_t port) {
    struct sockaddr_storage address;
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    endpoint found = {hints->ai_flags & AI_PASSIVE ? 0 : LOOPBACK_HOST, port, false};
    if (host && inet_pton(AF_INET6, host, &v6.sin6_addr)) {
        if (hints->ai_family == AF_INET) return EAI_ADDRFAMILY;
        add_entries(link, hints, memcpy(&address, &v6, sizeof v6), sizeof v6);
        return 0;
    }
    bool is_numeric = host && inet_aton(host, &(struct in_addr){0});
    if (host &&
        ((hints->ai_flags & AI_NUMERICHOST && !is_numeric) || !host_look_up(the_machine, host, &found.host)))
        return EAI_NONAME;
    if (hints->ai_family != AF_INET6)
        link = add_entries(link, hints, &address, endpoint_write(found, AF_INET, &address));
    found.is_v6 = !host || (hints->ai_family == AF_INET6 && !is_numeric && found.host == LOOPBACK_HOST);
    if (hints->ai_family == AF_INET || (!found.is_v6 && hints->ai_family != AF_INET6)) return 0;
    if (!found.is_v6 && !(hints->ai_flags & AI_V4MAPPED)) return is_numeric ? EAI_ADDRFAMILY : EAI_NONAME;
    add_entries(link, hints, &address, endpoint_write(found, AF_INET6, &address));
    return 0;
}

CALL(int, getaddrinfo, const char *host, const char *service, const struct addrinfo *given,
     struct addrinfo **list) {
    struct addrinfo hints = given ? *given : (struct addrinfo){0}, *first = NULL;
    uint16_t port;
    thread_note_call();
    if (host && !strcmp(host, "*")) host = NULL;
    if (!host && !service) return EAI_NONAME;
    if (hints.ai_flags & AI_CANONNAME && !host) return EAI_BADFLAGS;
    if (hints.ai_family != AF_UNSPEC && hints.ai_family != AF_INET && hints.ai_family != AF_INET6)
        return EAI_FAMILY;
    int error = read_service(service, hints.ai_flags, &port);
    if (error || (error = add_host(&first, &hints, host, port)) || !first)
        return error ? error : EAI_SOCKTYPE;
    if (hints.ai_flags & AI_CANONNAME) first->ai_canonname = copy_for_program(host);
    *list = first;
    return 0;
}

CALL(void, freeaddrinfo, struct addrinfo *list) {
    for (struct addrinfo *next; list; list = next) {
        next = list->ai_next;
        program_table()->release(list->ai_canonname);
        process_give_back(list);
    }
}

CALL(int, getnameinfo, const struct sockaddr *address, socklen_t size, char *host, socklen_t host_size,
     char *service, socklen_t service_size, int flags) {
    char numeric[INET6_ADDRSTRLEN];
    endpoint found;
    int error = endpoint_read(address, size, &found);
    if (error && error != -ENETUNREACH) return EAI_FAMILY;
    size_t offset = address->sa_family == AF_INET ? offsetof(struct sockaddr_in, sin_addr)
                                                  : offsetof(struct sockaddr_in6, sin6_addr);
    const ao_node *node =
        error || !found.host || flags & NI_NUMERICHOST ? NULL : node_at_host(the_machine, found.host);
    const char *name =
        !node ? inet_ntop(address->sa_family, (const char *)address + offset, numeric, sizeof numeric)
        : found.host == host_of_node(node) ? ao_name(node)
                                           : "localhost";
    if (host && host_size && !node && flags & NI_NAMEREQD) return EAI_NONAME;
    if (host && host_size && snprintf(host, host_size, "%s", name) >= (int)host_size) return EAI_OVERFLOW;
    return service && service_size && snprintf(service, service_size, "%u", found.port) >= (int)service_size
               ? EAI_OVERFLOW
               : 0;
}

typedef struct host_entry {
    char *addresses[2];
    uint32_t address;
    char name[];
} host_entry;

CALL(int, gethostbyname_r, const char *name, struct hostent *out, char *room, size_t size,
     struct hostent **found, int *error) {
    uint32_t host;
    size_t skipped = -(uintptr_t)room % _Alignof(host_entry);
    *found = NULL;
    *error = HOST_NOT_FOUND;
    if (!host_look_up(the_machine, name, &host)) return 0;
    if (size <= skipped + sizeof(host_entry) + strlen(name)) return ERANGE;
    host_entry *entry = (host_entry *)(room + skipped);
    *entry = (host_entry){{(char *)&entry->address, NULL}, htonl(host)};
    *out = (struct hostent){memcpy(entry->name, name, strlen(name) + 1), entry->addresses + 1, AF_INET,
                            sizeof host, entry->addresses};
    *found = out;
    return *error = 0;
}

CALL(struct hostent *, gethostbyname, const char *name) {
    enum { ROOM = 1024 };
    struct hostent *found, **kept = (struct hostent **)&the_process->libc->host_entry;
    if (!*kept) *kept = process_take(sizeof **kept + ROOM);
    simulated_gethostbyname_r(name, *kept, (char *)(*kept + 1), ROOM, &found, &h_errno);
    return found;
}

CALL(struct servent *, getservbyname, const char *name, const char *protocol) {
    static char *no_aliases;
    static struct servent found;
    for (size_t at = 0; at < COUNT_OF(services); at++)
        if (!strcmp(name, services[at].name)) {
            found = (struct servent){(char *)services[at].name, &no_aliases, htons(services[at].port),
                                     protocol && !strcmp(protocol, "udp") ? "udp" : "tcp"};
            return &found;
        }
    return NULL;
}

static const struct protoent *find_protocol(const char *name, int number) {
    static char *no_aliases;
    static const struct protoent protocols[] = {{"tcp", &no_aliases, IPPROTO_TCP},
                                                {"udp", &no_aliases, IPPROTO_UDP}};
    for (size_t at = 0; at < COUNT_OF(protocols); at++)
        if (name ? !strcasecmp(name, protocols[at].p_name) : number == protocols[at].p_proto)
            return &protocols[at];
    return NULL;
}

CALL(const struct protoent *, getprotobyname, const char *name) {
    return find_protocol(name, 0);
}

CALL(int, getprotobyname_r, const char *name, struct protoent *out, const char *room, size_t size,
     struct protoent **result) {
    (void)room, (void)size;
    *result = find_protocol(name, 0) ? memcpy(out, find_protocol(name, 0), sizeof *out) : NULL;
    return 0;
}

CALL(const struct protoent *, getprotobynumber, int number) {
    return find_protocol(NULL, number);
}

static const char *const interfaces[] = {"lo", "eth0"};

CALL(int, getifaddrs, struct ifaddrs **list) {
    struct {
        struct ifaddrs head;
        struct sockaddr_storage address, mask;
    } *all = process_take(COUNT_OF(interfaces) * sizeof *all);
    for (size_t at = 0; at < COUNT_OF(interfaces); at++) {
        endpoint_write((endpoint){.host = at ? host_of_node(the_machine->node) : LOOPBACK_HOST}, AF_INET,
                       &all[at].address);
        endpoint_write((endpoint){.host = IN_CLASSA_NET}, AF_INET, &all[at].mask);
        all[at].head = (struct ifaddrs){
            at ? NULL : &all[1].head, (char *)interfaces[at], IFF_UP | IFF_RUNNING | (at ? 0 : IFF_LOOPBACK),
            (struct sockaddr *)&all[at].address, .ifa_netmask = (struct sockaddr *)&all[at].mask};
    }
    *list = &all->head;
    return 0;
}

CALL(void, freeifaddrs, struct ifaddrs *list) {
    process_give_back(list);
}

CALL(unsigned, if_nametoindex, const char *name) {
    for (unsigned at = 0; at < COUNT_OF(interfaces); at++)
        if (!strcmp(name, interfaces[at])) return at + 1;
    return (unsigned)(finish_int(-ENODEV) + 1);
}

CALL(char *, if_indextoname, unsigned index, char *name) {
    return index - 1 < COUNT_OF(interfaces)
               ? memcpy(name, interfaces[index - 1], strlen(interfaces[index - 1]) + 1)
               : fail_with(ENXIO);
}

CALL(int, gethostname, char *name, size_t size) {
    const char *own = ao_name(the_machine->node);
    memcpy(name, own, LESSER(size, strlen(own) + 1));
    return finish_int(strlen(own) < size ? 0 : -ENAMETOOLONG);
}
ALIAS(__gethostname_chk, gethostname);
