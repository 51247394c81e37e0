/* A trace's records in words. */
#include "sim/record_text.h"

void event_print_briefly(text *out, const event_id *event) {
    text_format(out, "%s%s ", event->kind == EVENT_TIMER ? "timer " : "",
                event->kind == EVENT_START ? "start" : name_text(event->type));
    occurrence_print(out, event);
}

static void print_event(text *out, const char *verb, const record *record, const char *preposition,
                        name_id other) {
    text_add(out, verb);
    event_print_briefly(out, &record->event);
    if (other) text_format(out, " %s %s", preposition, name_text(other));
}

static const char *or_absent(const char *value) {
    return *value ? value : "absent";
}

void record_print(text *out, const record *record) {
    const event_id *event = &record->event;
    switch (record->kind) {
    case RECORD_HANDLE:
    case RECORD_SEND:
        if (record->kind == RECORD_SEND)
            print_event(out, "sends ", record, "to", event->node);
        else
            print_event(out, event->kind == EVENT_COMMAND ? "handles command " : "handles ", record, "from",
                        event->from);
        if (*record->text) text_format(out, " %s", record->text);
        break;
    case RECORD_LOST:
    case RECORD_WAIT:
        print_event(out, record->kind == RECORD_LOST ? "loses " : "puts off ", record, "from", event->from);
        text_format(out, " (%s)", record->text);
        break;
    case RECORD_MAYBE:
        print_event(out, "asks ", record, "", 0);
        text_add(out, record->number ? ": yes" : ": no");
        break;
    case RECORD_STORE:
        if (*record->after)
            text_format(out, "writes %s (%u bytes)", record->text, record->number);
        else
            text_format(out, "deletes %s", record->text);
        break;
    case RECORD_STATE:
        text_format(out, "%s %s -> %s", record->text, or_absent(record->before), or_absent(record->after));
        break;
    case RECORD_DIFF:
        text_format(out, "%s: expected %s, actual %s", record->text, or_absent(record->before),
                    or_absent(record->after));
        break;
    case RECORD_TIMER: text_format(out, "timer %s %s", name_text(event->type), record->text); break;
    case RECORD_COMMIT: text_add(out, "commits"); break;
    case RECORD_CRASH: text_add(out, "crashes"); break;
    case RECORD_HEAL: text_add(out, "faults end"); break;
    case RECORD_EFFECT: text_format(out, "effect: %s", record->text); break;
    case RECORD_RANDOM: text_format(out, "draws %s", record->text); break;
    case RECORD_LOG: text_format(out, "log: %s", record->text); break;
    case RECORD_FAULT: text_format(out, "fault: %s", record->text); break;
    default: text_add(out, record->text); break;
    }
}
