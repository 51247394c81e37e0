/* Greets one client, and keeps what that said. */
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)strtol(argv[argc - 1], NULL, 10)), {0}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1)) return 1;
    int client = accept(listener, NULL, NULL);
    char said[64] = {0}, greeting[64] = {0};
    if (read(client, said, sizeof said - 1) < 0 || read(open("/data/greeting", O_RDONLY), greeting, 9) < 0)
        return 1;
    dprintf(creat("/data/last", 0600), "%s", said);
    return dprintf(client, "%s%s", greeting, getenv("END")) < 0;
}
