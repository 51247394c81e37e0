/* Why hosted code stopped, with its place and its call stack, in the same words for every language. */
#ifndef KIT_ENDING_H
#define KIT_ENDING_H

#include <anyorder/host.h>
#include <anyorder/text.h>

typedef struct ending {
    ao_ending kind;
    const char *property;
    ao_site site;
    bool names_file; /* the message says which file it is about */
    unsigned frames;
    ao_text message;
} ending;

/* Replaces the ending, and returns its empty message. */
ao_text *ending_begin(ending *ending, ao_ending kind, const char *property, ao_site site);
/* The same for an error that nothing caught. `language` stands in for the file of a site that has none. */
ao_text *ending_begin_error(ending *ending, ao_site site, const char *language);
/* Adds the next outer frame to the message; `function` may be NULL. False once no more are shown. */
bool ending_add_frame(ending *ending, ao_site site, const char *function);

/* Ends the current run with it. `fallback` is for an ending that has no site. */
void ending_end_run(const ending *ending, ao_site fallback);
/* Adds "FILE:LINE: MESSAGE", for an ending outside any run. */
void ending_describe(ao_text *out, const ending *ending);

#endif
