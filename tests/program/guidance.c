/* Aborts after four reads of certain sizes in a row. Each that is right reaches new code. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>

static int client;

/* The size of the first part of a request of four bytes. */
static ssize_t next_size(void) {
    char bytes[4];
    ssize_t size = read(client, bytes, sizeof bytes);
    if (size <= 0) exit(0);
    if (size < 4) recv(client, bytes, (size_t)(4 - size), MSG_WAITALL);
    write(client, "\n", 1);
    return size;
}

int main(void) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(80)};
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1)) return 1;
    client = accept(listener, NULL, NULL);
    if (next_size() == 2 && next_size() == 3 && next_size() == 1 && next_size() == 3) abort();
    for (;;) next_size();
}
