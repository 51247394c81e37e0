/* Reads fault lines and event names. */
#include "schedule/fault_scan.h"

#include <string.h>

static bool scan_occurrence(scanner *scanner, event_id *event) {
    uint64_t occurrence = 0, copy = 1;
    if (!skip_symbol(scanner, "#")) return scan_expected(scanner, "an occurrence such as #1");
    if (!scan_number(scanner, "an occurrence", 1, INT32_MAX, &occurrence)) return false;
    if (*scanner->at == '.' && skip_symbol(scanner, ".") &&
        !scan_number(scanner, "a copy", 1, INT32_MAX, &copy))
        return false;
    event->occurrence = (uint32_t)occurrence;
    event->copy = (uint32_t)copy;
    return true;
}

static bool scan_message(scanner *scanner, event_id *event) {
    event->kind = EVENT_MESSAGE;
    return scan_name(scanner, "a node", &event->from) &&
           (skip_symbol(scanner, "->") || scan_expected(scanner, "\"->\", as in A->B Type #1")) &&
           scan_name(scanner, "a node", &event->node) && scan_name(scanner, "a message type", &event->type) &&
           scan_occurrence(scanner, event);
}

static bool sees_message(scanner ahead) {
    name_id from;
    return scan_name(&ahead, "a node", &from) && skip_symbol(&ahead, "->");
}

/* An event of the node that is already in `event`. */
static bool scan_own_event(scanner *scanner, event_id *event) {
    static const event_kind kinds[] = {EVENT_TIMER, EVENT_COMMAND, EVENT_START};
    int choice;
    if (!scan_choice(scanner, (const char *[]){"timer", "command", "start", NULL}, &choice))
        return scan_expected(scanner,
                             "a message such as A->B Type #1, or \"timer\", \"command\" or \"start\"");
    event->kind = kinds[choice];
    return (event->kind == EVENT_START || scan_name(scanner, "a name", &event->type)) &&
           scan_occurrence(scanner, event);
}

bool scan_event(scanner *scanner, event_id *event) {
    if (sees_message(*scanner)) return scan_message(scanner, event);
    return scan_name(scanner, "a node", &event->node) && scan_own_event(scanner, event);
}

static bool scan_crash_in_handler(scanner *scanner, fault *fault) {
    name_id node = fault->event.node;
    uint64_t effects = 0;
    if (!(sees_message(*scanner) ? scan_message : scan_own_event)(scanner, &fault->event)) return false;
    if (fault->event.node != node)
        return problem_set(scanner->problem, "%s cannot crash in a message that %s handles", name_text(node),
                           name_text(fault->event.node));
    if (!scan_keyword(scanner, "after") ||
        !scan_number(scanner, "a number of effects", 0, INT32_MAX, &effects))
        return false;
    fault->effects = (uint32_t)effects;
    return skip_keyword(scanner, "effect") || scan_keyword(scanner, "effects");
}

/* Peers are kept as a comma-separated list. */
static bool scan_peer(scanner *scanner, name_id *peer) {
    if (!scan_name(scanner, "a node", peer)) return false;
    const char *name = name_text(*peer);
    return (!strchr(name, ',') && name[0] != ' ' && name[strlen(name) - 1] != ' ') ||
           problem_set(scanner->problem, "\"%s\" is no node's name: it has a comma, or a blank at one end",
                       name);
}

static bool scan_peers(scanner *scanner, fault *cut) {
    cut->one_way = skip_symbol(scanner, "->");
    if (!cut->one_way && !scan_keyword(scanner, "from")) return false;
    if (skip_symbol(scanner, "*")) return true;
    text peers = {0};
    bool scanned;
    do {
        name_id peer;
        scanned = scan_peer(scanner, &peer);
        text_format(&peers, "%s%s", peers.size ? "," : "", name_text(peer));
    } while (scanned && skip_symbol(scanner, ","));
    cut->peers = name_of(peers.bytes);
    text_free(&peers);
    return scanned;
}

static bool scan_outage(scanner *scanner, fault *fault) {
    int in_handler;
    if (!scan_name(scanner, "a node", &fault->event.node)) return false;
    if (fault->kind == FAULT_CUT && !scan_peers(scanner, fault)) return false;
    if (!scan_choice(scanner, (const char *[]){"at", fault->kind == FAULT_CRASH ? "in" : NULL, NULL},
                     &in_handler))
        return false;
    return (in_handler ? scan_crash_in_handler(scanner, fault) : scan_duration(scanner, &fault->at_us)) &&
           scan_keyword(scanner, "for") && scan_duration(scanner, &fault->length_us);
}

static bool scan_lag(scanner *scanner, fault *fault) {
    if (!scan_event(scanner, &fault->event)) return false;
    if (fault->event.kind != EVENT_MESSAGE && fault->event.kind != EVENT_TIMER)
        return problem_set(scanner->problem, "only a message or a timer can lag");
    return scan_keyword(scanner, "by") && scan_duration(scanner, &fault->length_us);
}

static bool scan_hold(scanner *scanner, fault *fault) {
    if (!scan_message(scanner, &fault->event)) return false;
    if (scanner_is_done(scanner)) return true;
    if (!scan_keyword(scanner, "until") || !scan_message(scanner, &fault->until)) return false;
    return event_hash(&fault->event) != event_hash(&fault->until) ||
           problem_set(scanner->problem, "a message cannot be held until itself");
}

bool scan_fault(scanner *scanner, fault *fault) {
    switch (fault->kind) {
    case FAULT_HOLD: return scan_hold(scanner, fault);
    case FAULT_LAG: return scan_lag(scanner, fault);
    case FAULT_DROP: return scan_message(scanner, &fault->event);
    case FAULT_DUPLICATE:
        return scan_message(scanner, &fault->event) && scan_keyword(scanner, "after") &&
               scan_duration(scanner, &fault->length_us);
    case FAULT_MAYBE:
        fault->event.kind = EVENT_MAYBE;
        return scan_name(scanner, "a node", &fault->event.node) &&
               scan_name(scanner, "a fault point", &fault->event.type) &&
               scan_occurrence(scanner, &fault->event);
    default: return scan_outage(scanner, fault);
    }
}
