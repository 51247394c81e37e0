/* The machine's kinds of fault, and the journal of its exchanges with the core. */
#include "machine/exchange.h"

#include "machine/net/network.h"

#include <ctype.h>

enum { LONGEST_NAME = 150, SHORTEST_SERIAL_NUMBER = 6, LONGEST_SWITCH_MS = 20 };

static void lose_power(ao_node *node, const ao_fault *fault) {
    (void)fault;
    machine *machine = machine_of(node);
    if (machine) machine->is_losing_power = true;
}

static void note_length(ao_node *node, const ao_fault *fault) {
    machine_of(node)->struck_us = fault->length_us;
}

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
static ao_fault_kind kinds[] = {
    [KILL] = {"kill", "{node} after {point} for {length}", .flag = AO_CRASH, .crashes = true},
    [POWER] = {"power", "{node} after {point} for {length}", .flag = AO_POWER_LOSS, .crashes = true,
               .strike = lose_power},
    [SHORT] = {"short", "{node} {point} to {value}", .flag = 0},
    [SWITCH] = {"switch", "{node} at {point} for {length}", .strike = note_length,
                .longest_us = AO_MS(LONGEST_SWITCH_MS)},
    [DISK_FULL] = {"disk_full", "{node} at {point} for {length}", .flag = AO_DISK_ERRORS,
                   .flag_word = "disk_errors", .strike = note_length},
    [DISK_ERROR] = {"disk_error", "{node} at {point}", .flag = AO_DISK_ERRORS},
    [KEEP] = {"keep", "{node} {point} up to {value}", .flag = AO_POWER_LOSS},
    [TEAR] = {"tear", "{node} {point} at sector {value}", .flag = AO_POWER_LOSS},
    [UNDELETE] = {"undelete", "{node} {point}", .flag = AO_UNDELETE, .flag_word = "undelete"}};

__attribute__((constructor)) static void add_kinds(void) {
    ao_add_fault_kind(&(ao_fault_kind){"reset", "{message}", .flag = AO_RESET, .flag_word = "reset",
                                       .strike = stream_strike_reset, .needs_transport = true});
    for (size_t at = 0; at < COUNT_OF(kinds); at++) {
        if (at == POWER)
            ao_add_fault_kind(&(ao_fault_kind){"power", "{node} {moment} for {length}", .flag = AO_POWER_LOSS,
                                               .flag_word = "power_loss", .crashes = true,
                                               .strike = lose_power, .needs_transport = true});
        kinds[at].keyword = ao_intern(kinds[at].keyword); /* which the core then finds by its address */
        ao_fault_kind kind = kinds[at];
        kind.needs_transport = true;
        ao_add_fault_kind(&kind);
    }
}

/* A message's payload follows it. */
typedef struct entry {
    ao_node *to; /* NULL for a fault point */
    const char *name;
    size_t size; /* of the payload, or the count of answers */
    machine_fault fault;
    bool is_effect;
} entry;

static uint32_t exchange(const machine *machine, const entry *entry, const void *payload) {
    if (!entry->to)
        return ao_fault_point_at(NO_SITE, machine->node, kinds[entry->fault].keyword, entry->name,
                                 (uint32_t)entry->size);
    if (entry->is_effect)
        ao_send_at(NO_SITE, machine->node, ao_name(entry->to), entry->name, payload, entry->size);
    else
        ao_post(machine->node, entry->to, entry->name, payload, entry->size);
    return 0;
}

static uint32_t exchange_once(machine *machine, entry entry, const void *payload) {
    journal *journal = &machine->journal;
    if (journal->repeated) return --journal->repeated ? 0 : journal->last_answer;
    uint32_t answer = exchange(machine, &entry, payload);
    if (!journal->is_recording) return answer;
    journal->has_met_fault |= answer || !ao_counts();
    entry.name = ao_intern(entry.name);
    ao_text_add_bytes(&journal->entries, &entry, sizeof entry);
    if (entry.to) ao_text_add_bytes(&journal->entries, payload, entry.size);
    return answer;
}

bool journal_repeat(machine *machine) {
    journal *journal = &machine->journal;
    for (size_t at = 0, count = 1; at < journal->entries.size; count++) {
        entry each;
        memcpy(&each, journal->entries.bytes + at, sizeof each);
        at += sizeof each;
        journal->last_answer = exchange(machine, &each, journal->entries.bytes + at);
        if (each.to) at += each.size;
        if (!journal->last_answer && ao_counts()) continue;
        journal->repeated = count;
        return false;
    }
    return true;
}

static size_t serial_number_size(const char *name) {
    size_t size = 0, digits = 0;
    for (; isxdigit((unsigned char)name[size]); size++) digits += name[size] <= '9';
    return size >= SHORTEST_SERIAL_NUMBER && digits ? size : 0;
}

void add_plain_name(ao_text *out, const char *name) {
    size_t size = strlen(name);
    if (size > LONGEST_NAME) name += size - LONGEST_NAME;
    ao_text_reserve(out, LONGEST_NAME);
    while (*name) {
        size_t skipped = serial_number_size(name);
        out->bytes[out->size++] = (char)(skipped ? 'N' : *name > ' ' && *name <= '~' ? *name : '_');
        name += skipped ? skipped : 1;
    }
    out->bytes[out->size] = 0;
}

uint32_t machine_ask(machine *machine, machine_fault fault, const char *call, const char *object,
                     uint32_t count) {
    static ao_text name;
    unsigned flag = kinds[fault].flag;
    if (count < 2 || (flag && !ao_allows(machine->node, flag)) || ao_self() != machine->node ||
        !machine_counts(machine))
        return 0;
    if (object && !machine->journal.repeated) {
        ao_text_clear(&name);
        ao_text_add(&name, call);
        ao_text_add(&name, " ");
        ao_text_add(&name, object);
        call = name.bytes;
    }
    return exchange_once(machine,
                         (entry){.name = call, .size = LESSER(count, AO_MAX_CHOICES), .fault = fault}, NULL);
}

void machine_send(machine *machine, ao_node *to, const char *type, const void *payload, size_t size,
                  bool is_effect) {
    exchange_once(machine, (entry){to, type, size, .is_effect = is_effect}, payload);
}
