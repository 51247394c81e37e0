/* A player's app: its state, and what its files share. */
#ifndef MAHJONG_CLIENT_H
#define MAHJONG_CLIENT_H

#include "../messages.h"

/* The game as this client has pieced it together. A restart loses it, and asks again. */
struct view {
    int32_t version; /* of the newest snapshot; 0 before the first */
    struct prompt prompt;
    uint8_t round;
    uint8_t turn;
    uint8_t timed_out;
    int64_t countdown_ends_us; /* 0 if none is running */
    struct hand hand;
    struct players players;
};

struct shown_result {
    bool is_known;
    uint8_t winner;
    int32_t points; /* as the client itself scores the winning hand */
};

/* What the player asked for, and what the client acknowledged: nobody will say either again. */
struct profile {
    bool wants_seat;
    bool wants_to_leave;
    bool has_left;
    int32_t room;
    struct recharge recharge; /* its amount is 0 unless it awaits an answer */
    struct wallet wallet;
    struct shown_result results[MAX_ROUNDS];
};

enum panel {
    PANEL_LOBBY,
    PANEL_MATCHING,
    PANEL_LOADING,
    PANEL_TABLE,
    PANEL_EXCHANGE,
    PANEL_VOID,
    PANEL_ACTIONS,
    PANEL_RESULT,
    PANEL_RECONNECTING,
    PANEL_COUNT
};

struct screen {
    unsigned panels; /* a bit for each that is open */
    int32_t balance;
};

enum connection { OFFLINE, LOGGING_IN, ONLINE };

struct client {
    struct rules rules;
    int player;
    struct profile profile; /* durable */
    struct view view;
    struct screen screen;
    enum connection connection;
    bool retry_is_set;
    int64_t retry_at_us;
    int64_t patience_us;
};

void client_add(ao_world *world, const struct rules *rules, int player);

/* requests.c */
void client_save(ao_node *node, const struct client *client);
void request_login(ao_node *node, struct client *client);
void request_move(ao_node *node, const struct client *client);
/* Puts off the next retry: something has just been asked or learned. */
void retry_postpone(struct client *client);
/* Keeps the retry timer set for as long as any request is unanswered. */
void retry_update(ao_node *node, struct client *client);

typedef void client_handler(ao_node *node, struct client *client, const ao_message *message);
client_handler client_join, client_leave, client_recharge, client_login, client_reconnect, client_retry;

/* view.c */
client_handler client_success_match, client_sync, client_end_game, client_pull_result, client_left,
    client_balance, client_recharge_result;

/* screen.c */
void screen_draw(struct client *client);
void screen_pop_up_result(ao_node *node, const struct client *client, int round);
int screen_score(const struct client *client, const struct result *result);
void screen_fields(const struct screen *screen, ao_fields *out);

#endif
