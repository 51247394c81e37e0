/* Share tokens: "ao" FORMAT "." RULES "." BODY "." CHECKSUM, where the body is deflated text in base 64. */
#include "schedule/share.h"

#include "base/file.h"
#include "schedule/order.h"

#include <ctype.h>
#include <resolv.h>
#include <string.h>
#include <zlib.h>

/* Chats wrap long lines, and quote code in backticks. */
#define PADDING " \t\r\n`"

enum { CHECKSUM_DIGITS = 8 };

static unsigned checksum(const char *token, size_t size) {
    return (unsigned)hash_bytes(token, size, 0);
}

/* "-" and "_" stand for "+" and "/", so that a token is safe in a URL and is not taken for a path. */
static void swap_letters(char *body, const char *from, const char *to) {
    for (; (body = strpbrk(body, from)); body++) *body = to[*body == from[1]];
}

void share_print(text *out, const schedule *schedule) {
    text plain = {0};
    order_print(&plain, schedule);
    uLongf size = compressBound(plain.size);
    unsigned char *packed = memory_zeroed(size);
    char *body = memory_zeroed(2 * size);
    if (compress2(packed, &size, (const Bytef *)plain.bytes, plain.size, Z_BEST_COMPRESSION) != Z_OK)
        fatal("out of memory");
    b64_ntop(packed, size, body, 2 * compressBound(plain.size));
    swap_letters(body, "+/", "-_");
    size_t start = out->size;
    text_format(out, "ao%u.%u.%.*s.", order_version(schedule), schedule->context.rules,
                (int)strcspn(body, "="), body);
    text_format(out, "%0*x", CHECKSUM_DIGITS, checksum(out->bytes + start, out->size - start));
    free(packed);
    free(body);
    text_free(&plain);
}

bool share_is_likely(const char *word) {
    word = after_byte_order_mark(word);
    word += strspn(word, PADDING);
    if (strncasecmp(word, "ao", 2) != 0) return false;
    size_t digits = strspn(word + 2, "0123456789");
    return digits && word[2 + digits] == '.' && isdigit((unsigned char)word[3 + digits]);
}

static bool inflate_all(text *plain, const unsigned char *packed, size_t size) {
    z_stream stream = {.next_in = (Bytef *)packed, .avail_in = (uInt)size};
    int status = inflateInit(&stream);
    while (status == Z_OK && plain->size <= MAX_FILE_SIZE) {
        unsigned char piece[1 << 14];
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        status = inflate(&stream, Z_NO_FLUSH);
        text_add_bytes(plain, piece, sizeof piece - stream.avail_out);
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR) fatal("out of memory");
    return status == Z_STREAM_END && plain->size <= MAX_FILE_SIZE;
}

static bool unpack(text *plain, const char *start, const char *end) {
    text body = {0};
    text_add_bytes(&body, start, (size_t)(end - start));
    swap_letters(body.bytes, "-_", "+/");
    while (body.size % 4) text_add(&body, "=");
    unsigned char *packed = memory_zeroed(body.size);
    int size = b64_pton(body.bytes, packed, body.size);
    bool unpacked = size > 0 && inflate_all(plain, packed, (size_t)size);
    free(packed);
    text_free(&body);
    return unpacked;
}

static bool open_token(text *plain, char *token, problem *problem) {
    char *rules, *body, *end;
    memcpy(token, (char[]){'a', 'o'}, 2); /* a phone may have made it a capital */
    unsigned long version = strtoul(token + 2, &rules, 10);
    if (version > FORMAT_VERSION)
        return problem_set(
            problem, "the share token has format version %lu, and this anyorder reads up to %d: upgrade it",
            version, FORMAT_VERSION);
    strtoul(rules + 1, &body, 10);
    const char *last = strrchr(token, '.');
    if (*body != '.' || last <= body || strlen(last + 1) != CHECKSUM_DIGITS)
        return problem_set(
            problem,
            "the share token is damaged: its end is missing or has something added; copy all of it again");
    if (strtoul(last + 1, &end, 16) != checksum(token, (size_t)(last + 1 - token)) || *end)
        return problem_set(problem, "the share token is damaged: its checksum does not match; copy it again");
    return unpack(plain, body + 1, last) ||
           problem_set(problem, "the share token is damaged, or holds more than the limit of %d MiB",
                       MAX_FILE_SIZE >> 20);
}

bool share_parse(schedule *schedule, const char *pasted, problem *problem) {
    text token = {0}, plain = {0};
    for (const char *at = after_byte_order_mark(pasted); *at; at++)
        if (!strchr(PADDING, *at)) text_add_bytes(&token, at, 1);
    bool parsed =
        (token.bytes && share_is_likely(token.bytes)) || problem_set(problem, "that is not a share token");
    parsed = parsed && open_token(&plain, token.bytes, problem) &&
             order_parse(schedule, &plain, "share token", problem);
    text_free(&token);
    text_free(&plain);
    return parsed;
}
