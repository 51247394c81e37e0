/* A purse on libuv. Each byte from a client asks to spend the one coin, and the answer is Y or N. The
 * spending is written to a file in libuv's thread pool first. With the argument "late", the coin is taken
 * only after that. */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef struct client {
    uv_tcp_t stream;
    uv_fs_t logging;
    char request;
} client;

static int coins = 1, log_file;
static bool takes_late;

static void answer(client *self, char letter) {
    uv_try_write((uv_stream_t *)&self->stream, &(uv_buf_t){&letter, 1}, 1);
    uv_close((uv_handle_t *)&self->stream, (uv_close_cb)free);
}

static void after_logging(uv_fs_t *request) {
    uv_fs_req_cleanup(request);
    if (takes_late) coins--;
    answer(request->data, 'Y');
}

static void give_room(uv_handle_t *stream, size_t wanted, uv_buf_t *room) {
    (void)wanted;
    *room = (uv_buf_t){&((client *)stream)->request, 1};
}

static void spend(uv_stream_t *stream, ssize_t size, const uv_buf_t *request) {
    client *self = (client *)stream;
    if (!size) return;
    uv_read_stop(stream);
    if (size < 0 || coins < 1) {
        answer(self, 'N');
        return;
    }
    if (!takes_late) coins--;
    self->logging.data = self;
    uv_fs_write(stream->loop, &self->logging, log_file, request, 1, -1, after_logging);
}

static void accept_client(uv_stream_t *listener, int status) {
    client *added = status ? NULL : malloc(sizeof *added);
    if (!added) return;
    uv_tcp_init(listener->loop, &added->stream);
    uv_accept(listener, (uv_stream_t *)&added->stream);
    uv_read_start((uv_stream_t *)&added->stream, give_room, spend);
}

int main(int argc, char **argv) {
    uv_loop_t *loop = uv_default_loop();
    uv_tcp_t listener;
    struct sockaddr_in address;
    takes_late = argc > 1 && !strcmp(argv[1], "late");
    log_file = open("spent", O_WRONLY | O_CREAT | O_APPEND, 0644);
    uv_tcp_init(loop, &listener);
    uv_ip4_addr("127.0.0.1", 7500, &address);
    if (log_file < 0 || uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) ||
        uv_listen((uv_stream_t *)&listener, 16, accept_client))
        return 1;
    return uv_run(loop, UV_RUN_DEFAULT);
}
