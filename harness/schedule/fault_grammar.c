/* Reads and prints fault lines. A grammar is words, which stand for themselves, and slots in braces. */
#include "schedule/fault_grammar.h"

#include <ctype.h>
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

static bool scan_link(scanner *scanner, event_id *event) {
    event->kind = EVENT_MESSAGE;
    return scan_name(scanner, "a node", &event->from) &&
           (skip_symbol(scanner, "->") || scan_expected(scanner, "\"->\", as in A->B Type #1")) &&
           scan_name(scanner, "a node", &event->node);
}

static bool scan_message(scanner *scanner, event_id *event) {
    return scan_link(scanner, event) && scan_name(scanner, "a message type", &event->type) &&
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

static bool scan_node_list(scanner *scanner, name_id *list) {
    text names = {0};
    bool scanned;
    do {
        name_id name = 0;
        scanned = scan_peer(scanner, &name);
        text_format(&names, "%s%s", names.size ? "," : "", name_text(name));
    } while (scanned && skip_symbol(scanner, ","));
    *list = name_of(names.bytes);
    text_free(&names);
    return scanned;
}

static bool require_apart(scanner *scanner, const fault *cut) {
    name_id shared = cut_shared_node(cut);
    return !shared || problem_set(scanner->problem, "%s is on both sides of the cut", name_text(shared));
}

static bool scan_peers(scanner *scanner, fault *cut) {
    if (skip_symbol(scanner, ",") && !scan_node_list(scanner, &cut->companions)) return false;
    cut->one_way = skip_symbol(scanner, "->");
    if (!cut->one_way && !scan_keyword(scanner, "from")) return false;
    return skip_symbol(scanner, "*") || (scan_node_list(scanner, &cut->peers) && require_apart(scanner, cut));
}

static void print_node_list(text *out, name_id list, const char *first_separator) {
    text name = {0};
    for (const char *rest = name_text(list), *separator = first_separator; list_next(&rest, &name);
         separator = ",") {
        text_add(out, separator);
        name_print(out, name_of(name.bytes));
    }
    text_free(&name);
}

static void print_peers(text *out, const fault *cut) {
    print_node_list(out, cut->companions, ",");
    text_add(out, cut->one_way ? "->" : " from ");
    if (!cut->peers) text_add(out, "*");
    print_node_list(out, cut->peers, "");
}

static bool scan_aimed_message(scanner *scanner, fault *fault) {
    return scan_message(scanner, &fault->event);
}

static bool scan_late(scanner *scanner, fault *fault) {
    return scan_event(scanner, &fault->event) &&
           (fault->event.kind == EVENT_MESSAGE || fault->event.kind == EVENT_TIMER ||
            problem_set(scanner->problem, "only a message or a timer can %s",
                        fault_rows[fault->kind].keyword));
}

static void print_event(text *out, const fault *fault) {
    event_print(out, &fault->event);
}

static bool scan_until(scanner *scanner, fault *fault) {
    if (scanner_is_done(scanner)) return true;
    if (!scan_keyword(scanner, "until") || !scan_event(scanner, &fault->until)) return false;
    return !event_equals(&fault->event, &fault->until) ||
           problem_set(scanner->problem, "a message cannot be held until itself");
}

static void print_until(text *out, const fault *fault) {
    if (!fault->until.kind) return;
    text_add(out, " until ");
    event_print(out, &fault->until);
}

static bool scan_node(scanner *scanner, fault *fault) {
    return scan_name(scanner, "a node", &fault->event.node);
}

static void print_node(text *out, const fault *fault) {
    name_print(out, fault->event.node);
}

static bool scan_point(scanner *scanner, fault *fault) {
    fault->event.kind = EVENT_CHOICE;
    fault->event.asks = fault->kind;
    return scan_name(scanner, "a fault point", &fault->event.type) && scan_occurrence(scanner, &fault->event);
}

static void print_point(text *out, const fault *fault) {
    event_print_after_node(out, &fault->event);
}

static bool scan_start(scanner *scanner, fault *fault) {
    return scan_duration(scanner, &fault->at_us);
}

static void print_start(text *out, const fault *fault) {
    text_add_duration(out, fault->at_us);
}

static bool scan_moment(scanner *scanner, fault *fault) {
    int in_handler;
    return scan_choice(scanner, (const char *[]){"at", "in", NULL}, &in_handler) &&
           (in_handler ? scan_crash_in_handler : scan_start)(scanner, fault);
}

static void print_moment(text *out, const fault *fault) {
    text_add(out, fault_is_timed(fault) ? "at " : "in ");
    if (fault_is_timed(fault)) {
        print_start(out, fault);
        return;
    }
    (fault->event.kind == EVENT_MESSAGE ? event_print : event_print_after_node)(out, &fault->event);
    text_format(out, " after %u effect%s", fault->effects, fault->effects == 1 ? "" : "s");
}

static bool scan_length(scanner *scanner, fault *fault) {
    return scan_duration(scanner, &fault->length_us);
}

static void print_length(text *out, const fault *fault) {
    text_add_duration(out, fault->length_us);
}

static bool scan_fault_value(scanner *scanner, fault *fault) {
    uint64_t value = 0;
    bool scanned = scan_number(scanner, "a value", 1, fault_rows[fault->kind].highest_value, &value);
    fault->value = (uint32_t)value;
    return scanned;
}

static void print_value(text *out, const fault *fault) {
    text_format(out, "%u", fault->value);
}

static bool scan_replayed(scanner *scanner, fault *fault) {
    return scan_link(scanner, &fault->event) && scan_keyword(scanner, "from") &&
           scan_name(scanner, "a message type", &fault->event.type) &&
           scan_occurrence(scanner, &fault->event);
}

static void print_replayed(text *out, const fault *fault) {
    name_print(out, fault->event.from);
    text_add(out, "->");
    print_node(out, fault);
    text_add(out, " from ");
    event_print_after_node(out, &fault->event);
}

static bool scan_after(scanner *scanner, fault *fault) {
    return scanner_is_done(scanner) ||
           (scan_keyword(scanner, "after") && scan_length(scanner, fault) &&
            (fault->length_us || problem_set(scanner->problem, "a redelivery comes after 1us or more")));
}

static void print_after(text *out, const fault *fault) {
    if (!fault->length_us) return;
    text_add(out, " after ");
    print_length(out, fault);
}

static bool scan_since(scanner *scanner, fault *fault) {
    return scanner_is_done(scanner) || (scan_keyword(scanner, "at") && scan_start(scanner, fault));
}

static void print_since(text *out, const fault *fault) {
    if (!fault->at_us) return;
    text_add(out, " at ");
    print_start(out, fault);
}

static bool scan_command(scanner *scanner, fault *fault) {
    fault->event.kind = EVENT_COMMAND;
    return scan_node(scanner, fault) && scan_name(scanner, "a command type", &fault->event.type) &&
           scan_occurrence(scanner, &fault->event);
}

static void print_command(text *out, const fault *fault) {
    print_node(out, fault);
    text_add(out, " ");
    name_print(out, fault->event.type);
    text_add(out, " ");
    occurrence_print(out, &fault->event);
}

/* A word processor turns a hyphen into a minus sign. */
static void scan_direction(scanner *scanner, fault *fault) {
    fault->value =
        skip_symbol(scanner, "-") || skip_symbol(scanner, "\xe2\x88\x92") ? CLOCK_BEHIND : CLOCK_AHEAD;
    if (fault->value == CLOCK_AHEAD) skip_symbol(scanner, "+");
}

static bool scan_step(scanner *scanner, fault *fault) {
    scan_direction(scanner, fault);
    return scan_length(scanner, fault);
}

static void print_step(text *out, const fault *fault) {
    if (fault->value == CLOCK_BEHIND) text_add(out, "-");
    print_length(out, fault);
}

static bool scan_rate(scanner *scanner, fault *fault) {
    scan_direction(scanner, fault);
    return scan_percent(scanner, &fault->length_us);
}

static void print_rate(text *out, const fault *fault) {
    text_format(out, "%s%g%%", fault->value == CLOCK_BEHIND ? "-" : "",
                (double)fault->length_us / DRIFT_OF_ONE_PERCENT);
}

typedef enum slot_kind {
    SLOT_MESSAGE,
    SLOT_NODE,
    SLOT_POINT,
    SLOT_TIME,
    SLOT_MOMENT,
    SLOT_LENGTH,
    SLOT_VALUE,
    /* These are the core's alone. Those that may be empty print the blank before them. */
    SLOT_LATE,
    SLOT_UNTIL,
    SLOT_PEERS,
    SLOT_REPLAYED,
    SLOT_AFTER,
    SLOT_SINCE,
    SLOT_COMMAND,
    SLOT_STEP,
    SLOT_RATE,
    SLOT_KINDS
} slot_kind;

static const struct slot {
    const char *name;
    bool (*scan)(scanner *scanner, fault *fault);
    void (*print)(text *out, const fault *fault);
} slots[SLOT_KINDS] = {{"{message}", scan_aimed_message, print_event},
                       {"{node}", scan_node, print_node},
                       {"{point}", scan_point, print_point},
                       {"{time}", scan_start, print_start},
                       {"{moment}", scan_moment, print_moment},
                       {"{length}", scan_length, print_length},
                       {"{value}", scan_fault_value, print_value},
                       {"{late}", scan_late, print_event},
                       {"{until}", scan_until, print_until},
                       {"{peers}", scan_peers, print_peers},
                       {"{replayed}", scan_replayed, print_replayed},
                       {"{after}", scan_after, print_after},
                       {"{since}", scan_since, print_since},
                       {"{command}", scan_command, print_command},
                       {"{step}", scan_step, print_step},
                       {"{rate}", scan_rate, print_rate}};

/* Passes the slot that the grammar goes on with. SLOT_KINDS if it goes on with anything else. */
static slot_kind take_slot(const char **grammar) {
    for (slot_kind kind = 0; **grammar == '{' && kind < SLOT_KINDS; kind++) {
        if (!string_starts(*grammar, slots[kind].name)) continue;
        *grammar += strlen(slots[kind].name);
        return kind;
    }
    return SLOT_KINDS;
}

static bool scan_own_word(scanner *scanner, const char **grammar) {
    char word[32] = {0};
    size_t size = MIN(strcspn(*grammar, " {"), sizeof word - 1);
    memcpy(word, *grammar, size);
    *grammar += size;
    return (!isalpha((unsigned char)*word) && skip_symbol(scanner, word)) || scan_keyword(scanner, word);
}

bool scan_fault(scanner *scanner, fault *fault) {
    for (const char *grammar = fault_rows[fault->kind].grammar; *(grammar += strspn(grammar, " "));) {
        slot_kind slot = take_slot(&grammar);
        if (!(slot < SLOT_KINDS ? slots[slot].scan(scanner, fault) : scan_own_word(scanner, &grammar)))
            return false;
    }
    return true;
}

void fault_print(text *out, const fault *fault, bool aligned) {
    text_format(out, "%-*s ", aligned ? 9 : 0, fault_rows[fault->kind].keyword);
    for (const char *grammar = fault_rows[fault->kind].grammar; *grammar;) {
        size_t size = strcspn(grammar, "{");
        text_add_bytes(out, grammar, size);
        grammar += size;
        slot_kind slot = take_slot(&grammar);
        if (slot < SLOT_KINDS) slots[slot].print(out, fault);
    }
}

unsigned grammar_points(const char *grammar) {
    unsigned seen = 0;
    if (!string_starts(grammar, "{node}") && !string_starts(grammar, "{message}")) return 0;
    while (*grammar) {
        slot_kind slot = take_slot(&grammar);
        if (slot >= SLOT_LATE || seen >> slot & 1 || (*grammar && *grammar != ' ')) return 0;
        seen |= 1U << slot;
        grammar += strspn(grammar, "abcdefghijklmnopqrstuvwxyz= ");
    }
    switch (seen & ~(1U << SLOT_LENGTH | 1U << SLOT_VALUE)) {
    case 1U << SLOT_MESSAGE: return AT(POINT_ARRIVAL);
    case 1U << SLOT_NODE | 1U << SLOT_POINT: return AT(POINT_CHOICE);
    case 1U << SLOT_NODE | 1U << SLOT_TIME: return AT_TIME;
    case 1U << SLOT_NODE | 1U << SLOT_MOMENT: return AT_TIME | AT(POINT_HANDLER) | AT(POINT_EFFECT);
    default: return 0;
    }
}
