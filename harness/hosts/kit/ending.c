/* Puts an ending into words, and hands it to the run. */
#include "kit/ending.h"

#include "kit/source.h"

enum { MAX_FRAMES_SHOWN = 12 };

ao_text *ending_begin(ending *ending, ao_ending kind, const char *property, ao_site site) {
    *ending = (struct ending){.kind = kind, .property = property, .site = site, .message = ending->message};
    ao_text_clear(&ending->message);
    return &ending->message;
}

/* The property names the file alone, so that it outlives edits and is the same under each interpreter. */
ao_text *ending_begin_error(ending *ending, ao_site site, const char *language) {
    char property[200];
    snprintf(property, sizeof property, "error in %s", site.file ? basename(site.file) : language);
    return ending_begin(ending, AO_DIED, ao_intern(property), site);
}

bool ending_add_frame(ending *ending, ao_site site, const char *function) {
    if (ending->frames++ == MAX_FRAMES_SHOWN) {
        ao_text_add(&ending->message, "\n  ...");
        return false;
    }
    ao_text_format(&ending->message, "\n  at %s:%d", site.file, site.line);
    if (function) ao_text_format(&ending->message, " in %s", function);
    return true;
}

void ending_end_run(const ending *ending, ao_site fallback) {
    ao_end_run(ending->site.file ? ending->site : fallback, ending->kind, ending->property, "%s",
               ending->message.bytes);
}

void ending_describe(ao_text *out, const ending *ending) {
    if (ending->site.file)
        ao_text_format(out, "%s:%d: ", ending->site.file, ending->site.line);
    else if (!ending->names_file)
        ao_text_format(out, "%s: ", source_model_file());
    ao_text_add(out, ending->message.bytes);
}
