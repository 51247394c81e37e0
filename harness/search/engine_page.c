/* Setting an engine page up, finding it, and posting to it. */
#include "search/engine_page.h"

#include "worker/child.h"

#include <stdio.h>
#include <string.h>

size_t engine_page_size(const text *base) {
    return sizeof(engine_page) + base->size + 1;
}

void engine_page_fill(engine_page *shared, const text *base) {
    shared->base_size = base->size;
    shared->max_runs = UINT64_MAX;
    shared->turn.last_work = UINT64_MAX;
    shared->turn.last_run = UINT64_MAX;
    sem_init(&shared->turn.next, true, 0);
    memcpy(shared->base, text_string(base), base->size);
}

static engine_page *inherited;

static void report_fatal(const char *message) {
    snprintf(inherited->fatal_message, sizeof inherited->fatal_message, "%s", message);
}

engine_page *engine_page_inherit(void) {
    const char *descriptor = getenv(ENGINE_PAGE_VARIABLE);
    if (!descriptor) return NULL;
    inherited = page_open((int)strtol(descriptor, NULL, 10)).bytes;
    fatal_listen(report_fatal);
    limit_own_memory();
    return inherited;
}

static uint64_t place_of(const suspect *suspect) {
    const verdict *verdict = &suspect->verdict;
    if (verdict->status == VERDICT_PASS) return suspect->was_silent;
    return hash_text(
        verdict->property,
        hash_text(verdict->file, hash_pair((uint64_t)verdict->line, verdict->kind + 16 * verdict->status)));
}

uint64_t failure_bit(failure_kind kind, const char *property) {
    return kind == FAILURE_CRASH || kind == FAILURE_HANG ? 1 : UINT64_C(2) << hash_text(property, kind) % 63;
}

static bool may_be_pinned(const engine_page *shared) {
    const verdict *verdict = &shared->current.verdict;
    failure_kind kind = verdict->status == VERDICT_PASS ? FAILURE_CRASH : verdict->kind;
    return verdict->status != VERDICT_ERROR && shared->queued_failures & failure_bit(kind, verdict->property);
}

/* So many of each group with crashes also go to the queue, for the campaign to see whether they need them. */
enum { COPIES_WITH_CRASHES = 64 };

static void add_to_queue(engine_page *shared, unsigned copy_from) {
    suspect *queued = &shared->queue[shared->queued % SUSPECT_QUEUE_SIZE];
    *queued = shared->current;
    queued->copy_from = copy_from;
    shared->queued++;
}

static void add_to_group(engine_page *shared, unsigned fault_classes) {
    uint64_t place = place_of(&shared->current), signature = hash_pair(place, fault_classes);
    unsigned count = MIN(shared->group_count, MAX_SUSPECT_GROUPS), at = 0;
    /* Once they are all in use, the last one takes whatever else comes. */
    while (at < MIN(count, MAX_SUSPECT_GROUPS - 1) && shared->groups[at].signature != signature) at++;
    suspect_group *group = &shared->groups[at];
    /* A full queue stops the engine, which a search by the clock cannot afford for a copy. */
    bool has_room = shared->max_runs != UINT64_MAX || shared->queued - shared->taken < SUSPECT_QUEUE_SIZE - 1;
    if (has_room && group->count && group->count <= COPIES_WITH_CRASHES &&
        fault_classes & fault_class(FAULT_CRASH))
        add_to_queue(shared, 1 + at);
    if (!group->has_sample) {
        group->place = place;
        group->signature = signature;
        group->sample = shared->current;
        group->has_sample = true;
    }
    group->count++;
    shared->group_count = MAX(count, at + 1);
}

void engine_page_post(engine_page *shared, unsigned fault_classes) {
    if (may_be_pinned(shared))
        add_to_queue(shared, 0);
    else
        add_to_group(shared, fault_classes);
    shared->running = shared->current.was_silent = shared->current.was_killed = shared->current.is_overlong =
        false;
    if (!shared->keeps_going) shared->done = true;
}

static bool has_runs_left(const engine_page *shared) {
    return shared->progress.runs + shared->turn.runs_elsewhere < shared->max_runs;
}

bool engine_page_await_turn(engine_page *shared) {
    turn *turn = &shared->turn;
    if (has_runs_left(shared) && !shared->done &&
        (turn->work >= turn->last_work || shared->progress.runs >= turn->last_run))
        for (turn->is_over = true; turn->is_over && !shared->stop;) sem_wait(&turn->next);
    return has_runs_left(shared);
}

void engine_page_resume(engine_page *shared) {
    shared->turn.is_over = false;
    sem_post(&shared->turn.next);
}

static void add_news(news *news, const uint8_t *bytes, size_t size) {
    news->inputs[news->added % MAX_NEWS].size = size;
    memcpy(news->inputs[news->added++ % MAX_NEWS].bytes, bytes, size);
    if (news->added - news->taken > MAX_NEWS) news->taken++;
}

void engine_page_add_news(engine_page *shared) {
    add_news(&shared->news, shared->current.bytes, shared->current.size);
}

void engine_page_pass_news(engine_page *from, engine_page *to) {
    for (news *news = &from->news; news->taken < news->added; news->taken++)
        add_news(&to->news, news->inputs[news->taken % MAX_NEWS].bytes,
                 news->inputs[news->taken % MAX_NEWS].size);
}

size_t engine_page_take_news(engine_page *shared, uint8_t *bytes, size_t room) {
    news *news = &shared->news;
    if (news->taken == news->added || shared->progress.runs % 2) return 0;
    size_t size = MIN(news->inputs[news->taken % MAX_NEWS].size, room);
    memcpy(bytes, news->inputs[news->taken++ % MAX_NEWS].bytes, size);
    return size;
}
