/* Tells the model's stack frames from others. The build maps the harness's own sources to a relative path,
 * and Debian's libraries have relative ones too, so the model's are the absolute paths outside /usr, but
 * for the libraries of a compiler that is installed elsewhere. */
#include "base/frame.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

const char *frame_source(const char *frame) {
    const char *path = strstr(frame, " /"), *colon = strrchr(frame, ':');
    return path && colon > path && isdigit((unsigned char)colon[1]) ? path + 1 : NULL;
}

bool frame_is_models(const char *frame) {
    const char *source = frame_source(frame);
    return source && !string_starts(source, "/usr/include/") && !string_starts(source, "/usr/bin/../") &&
           !string_starts(source, "/usr/lib/") && !strstr(source, "/include/c++/") &&
           !strstr(source, "/libstdc++-v3/") && !strstr(source, "/compiler-rt/lib/");
}
