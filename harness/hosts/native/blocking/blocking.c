/* Blocking nodes: handlers that fill an inbox and resume a fiber, and the calls in which that waits. */
#include "fiber.h"

#include <anyorder/blocking.h>
#include <anyorder/host.h>

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define WAKE "Wake"

typedef struct letter {
    struct letter *next;
    ao_message message;
    alignas(16) char payload[];
} letter;

typedef struct blocker {
    ao_node *node;
    void (*start)(ao_node *node);
    fiber fiber;
    const ao_receive_config *wanted; /* while it waits in a receive */
    letter *inbox, **inbox_end, *taken;
    bool accepts_any;
    const char **accepted;
    size_t accepted_count;
    struct blocker *next;
} blocker;

static blocker *blockers, *entered;

static void enter(ao_node *node, void *blocker) {
    (void)node;
    entered = blocker;
}

static void leave(ao_node *node, void *blocker) {
    (void)node, (void)blocker;
    entered = NULL;
}

static letter *unlink_letter(blocker *blocker, letter **link) {
    letter *letter = *link;
    *link = letter->next;
    if (!letter->next) blocker->inbox_end = link;
    return letter;
}

static void empty_inbox(blocker *blocker, bool keep_messages) {
    for (letter **link = &blocker->inbox; *link;)
        if (keep_messages && (*link)->message.from)
            link = &(*link)->next;
        else
            free(unlink_letter(blocker, link));
    free(blocker->taken);
    blocker->taken = NULL;
}

/* Losing the inbox in a crash would lose messages on links that may not. At time 0 it holds only an earlier
 * run's. */
static void reset(ao_node *node, void *user) {
    (void)node;
    blocker *blocker = user;
    fiber_discard(&blocker->fiber);
    blocker->wanted = NULL;
    empty_inbox(blocker, ao_now() > 0);
}

static void destroy(void *user) {
    blocker *blocker = user, **link = &blockers;
    while (*link != blocker) link = &(*link)->next;
    *link = blocker->next;
    fiber_free(&blocker->fiber);
    empty_inbox(blocker, false);
    free(blocker->accepted);
    free(blocker);
}

static void run_start(void *user) {
    const blocker *blocker = user;
    blocker->start(blocker->node);
}

static void start(ao_node *node) {
    if (!fiber_start(&entered->fiber, run_start, entered))
        ao_end_run((ao_site){0}, AO_MISTAKE, NULL, "out of memory for the stack of %s", ao_name(node));
}

static void wake(ao_node *node, const ao_message *timer) {
    (void)node, (void)timer;
    fiber_resume(&entered->fiber);
}

static bool matches(const ao_receive_config *wanted, const ao_message *message) {
    return wanted && (!wanted->type || !strcmp(wanted->type, message->type)) &&
           (!wanted->from || (message->from && !strcmp(wanted->from, message->from)));
}

static bool is_waiting_for(ao_node *node, const ao_message *command) {
    (void)node;
    return matches(entered->wanted, command);
}

static void deliver(ao_node *node, const ao_message *message) {
    (void)node;
    blocker *blocker = entered;
    letter *letter = ao_allocate(NULL, sizeof *letter + message->size + 1);
    letter->next = NULL;
    letter->message = *message;
    letter->message.payload = memcpy(letter->payload, message->payload, message->size);
    letter->payload[message->size] = 0;
    *blocker->inbox_end = letter;
    blocker->inbox_end = &letter->next;
    if (matches(blocker->wanted, message)) fiber_resume(&blocker->fiber);
}

ao_node *ao_add_blocking_node_at(ao_site site, ao_world *world, ao_node_config config) {
    if (!config.start)
        ao_end_run(site, AO_MISTAKE, NULL, "a blocking node needs .start, which is its main function");
    blocker *blocker = ao_allocate(NULL, sizeof *blocker);
    *blocker = (struct blocker){.start = config.start, .inbox_end = &blocker->inbox, .next = blockers};
    blockers = blocker;
    ao_on_destroy(world, destroy, blocker);
    config.start = start;
    blocker->node = ao_add_node_at(site, world, config);
    ao_add_memory(blocker->node, (ao_memory){enter, leave, reset, blocker});
    ao_on_at(site, blocker->node, WAKE, (ao_handler){.handle = wake});
    return blocker->node;
}

void ao_accept_at(ao_site site, ao_node *node, ao_accept_config config) {
    blocker *blocker = blockers;
    while (blocker && blocker->node != node) blocker = blocker->next;
    if (!blocker || !config.type) {
        ao_end_run(site, AO_MISTAKE, NULL,
                   "ao_accept needs a type, and a node made by ao_add_blocking_node()");
        return;
    }
    blocker->accepted = ao_allocate(blocker->accepted, (blocker->accepted_count + 1) * sizeof(const char *));
    blocker->accepted[blocker->accepted_count++] = ao_intern(config.type);
    blocker->accepts_any |= !strcmp(config.type, "*");
    ao_on_at(site, node, config.type,
             (ao_handler){.handle = deliver,
                          .ready = is_waiting_for,
                          .optional = config.optional,
                          .describe = config.describe});
}

/* NULL comes with a mistake. */
static blocker *require_own_stack(ao_site site, const ao_node *node) {
    if (entered && entered->node == node && fiber_current() == &entered->fiber) return entered;
    ao_end_run(
        site, AO_MISTAKE, NULL,
        "%s cannot wait or sleep here: only the start function of a node made by ao_add_blocking_node() can",
        node ? ao_name(node) : "the model");
    return NULL;
}

static void require_accepted(ao_site site, const blocker *blocker, const char *type) {
    if (!type || blocker->accepts_any) return;
    for (size_t at = 0; at < blocker->accepted_count; at++)
        if (!strcmp(blocker->accepted[at], type)) return;
    const char *nearest = ao_nearest(type, blocker->accepted, blocker->accepted_count);
    ao_end_run(site, AO_MISTAKE, NULL, "%s waits for \"%s\", which it does not ao_accept()%s%s%s",
               ao_name(blocker->node), type, nearest ? "; did you mean \"" : "", nearest ? nearest : "",
               nearest ? "\"?" : "");
}

/* The timer is periodic only so that a loop that polls for ever does not keep the run from ending. */
static void suspend(ao_site site, blocker *blocker, const ao_receive_config *wanted, int64_t timeout_us) {
    uint64_t timer = 0;
    if (timeout_us)
        timer = ao_timer_set_at(site, blocker->node, (ao_timer){WAKE, timeout_us, .periodic = true});
    blocker->wanted = wanted;
    fiber_yield(&blocker->fiber);
    blocker->wanted = NULL;
    ao_timer_cancel_at(site, blocker->node, (ao_timer_filter){.id = timer});
}

/* Code that a crash has cut short takes nothing, so it runs no further than its next wait. */
static const ao_message *take(blocker *blocker, const ao_receive_config *wanted) {
    for (letter **link = &blocker->inbox; *link && ao_counts(); link = &(*link)->next) {
        if (!matches(wanted, &(*link)->message)) continue;
        free(blocker->taken);
        blocker->taken = unlink_letter(blocker, link);
        return &blocker->taken->message;
    }
    return NULL;
}

const ao_message *ao_receive_at(ao_site site, ao_node *node, ao_receive_config config) {
    static const ao_message nothing = {.type = "", .payload = ""};
    blocker *blocker = require_own_stack(site, node);
    if (!blocker) return config.timeout_us ? NULL : &nothing;
    require_accepted(site, blocker, config.type);
    if (config.from) ao_find_at(site, config.from);
    const ao_message *message = take(blocker, &config);
    if (message) return message;
    suspend(site, blocker, &config, config.timeout_us < 0 ? 1 : config.timeout_us);
    return take(blocker, &config);
}

const ao_message *ao_call_at(ao_site site, ao_node *node, ao_call_config config) {
    char key[64];
    if (config.key_size > config.size || config.key_size > sizeof key) {
        ao_end_run(site, AO_MISTAKE, NULL, "key_size must be within the payload, and at most %zu",
                   sizeof key);
        config.key_size = 0;
    }
    if (config.key_size && config.payload) memcpy(key, config.payload, config.key_size);
    ao_send_at(site, node, config.to, config.type, config.payload, config.size);
    ao_receive_config wanted = {config.reply ? config.reply : config.type, config.timeout_us, config.to};
    for (int64_t end_us = ao_now() + config.timeout_us;;) {
        const ao_message *reply = ao_receive_at(site, node, wanted);
        if (!reply || !ao_counts()) return reply;
        if (reply->size >= config.key_size && !memcmp(reply->payload, key, config.key_size)) return reply;
        if (config.timeout_us) wanted.timeout_us = end_us > ao_now() ? end_us - ao_now() : 1;
    }
}

void ao_sleep_at(ao_site site, ao_node *node, int64_t duration_us) {
    blocker *blocker = require_own_stack(site, node);
    if (blocker) suspend(site, blocker, NULL, duration_us > 0 ? duration_us : 1);
}
