/* Reads the arguments of the command that is being handled. */
#include "base/nearest.h"
#include "sim/command.h"
#include "sim/ending.h"

/* A command from a log or a schedule is the likelier place of the mistake, so that is where it is reported.
 */
static void blame_command(ao_site reader, const command *command, const char *why) {
    world_mistake(current_world, command->is_from_file ? command->site : reader,
                  "the command %s %.200s, which %s:%d reads, %s", name_text(command->type), command->json,
                  reader.file ? reader.file : "the model", reader.line, why);
}

static const argument *find_argument(ao_site site, const ao_message *message, const char *name) {
    ao_world *world = world_required("ao_argument");
    const event *given = world->inputs->asked ? world->inputs->asked : world->run.event;
    if (!given || event_task(given) != TASK_COMMAND || message->id != given->message.id) {
        world_mistake(world, site,
                      "only a command has arguments, and only while it is handled; read a message or a timer "
                      "with AO_PAYLOAD");
        return NULL;
    }
    const command *command = given->command;
    name_id wanted = name_of(name);
    for (size_t at = 0; at < command->argument_count; at++)
        if (command->arguments[at].name == wanted) return &command->arguments[at];
    nearest nearest = {.wrong = name_text(wanted)};
    for (size_t at = 0; at < command->argument_count; at++)
        nearest_offer(&nearest, name_text(command->arguments[at].name));
    text why = {0};
    text_format(&why, "has no argument \"%s\"%s", nearest.wrong, nearest_hint(&nearest));
    blame_command(site, command, why.bytes);
    text_free(&why);
    return NULL;
}

static void wrong_type(ao_site site, const char *name, const char *wanted) {
    problem why;
    problem_write(&why, "has an argument \"%s\" that is not %s", name, wanted);
    blame_command(
        site,
        (current_world->inputs->asked ? current_world->inputs->asked : current_world->run.event)->command,
        why.text);
}

int64_t ao_argument_int_at(ao_site site, const ao_message *command, const char *name) {
    const argument *found = find_argument(site, command, name);
    if (!found) return 0;
    if (found->type != JSON_INTEGER && found->type != JSON_TRUE && found->type != JSON_FALSE)
        wrong_type(site, name, "an integer");
    return found->number;
}

const char *ao_argument_text_at(ao_site site, const ao_message *command, const char *name) {
    const argument *found = find_argument(site, command, name);
    if (found && !found->text)
        wrong_type(site, name,
                   found->type == JSON_STRING ? "a C string: it holds \\u0000, so read it from the payload"
                                              : "text");
    return found && found->text ? found->text : "";
}
