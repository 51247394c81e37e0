/* What the library does with bytes, and would do slowly in JavaScript. */
#include "js/api/functions.h"

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

static JSValue to_utf8(js_state *js, JSValue *argument) {
    size_t size;
    const char *text = hold_text(js, argument[0], &size);
    return js_byte_array(js, text, size);
}

static JSValue from_utf8(js_state *js, JSValue *argument) {
    size_t size;
    const char *bytes = js_bytes(js, argument[0], &size);
    return hold(js, JS_NewStringLen(js->context, bytes, size));
}

static JSValue to_hex(js_state *js, JSValue *argument) {
    static const char digits[] = "0123456789abcdef";
    static ao_text text;
    size_t size;
    const unsigned char *bytes = (const unsigned char *)js_bytes(js, argument[0], &size);
    ao_text_clear(&text);
    for (size_t at = 0; at < size; at++)
        ao_text_add_bytes(&text, (const char[]){digits[bytes[at] >> 4], digits[bytes[at] & 15]}, 2);
    return js_string(js, text.bytes);
}

static int hex_digit(char character) {
    return character >= '0' && character <= '9'                     ? character - '0'
           : (character | 0x20) >= 'a' && (character | 0x20) <= 'f' ? (character | 0x20) - 'a' + 10
                                                                    : -1;
}

/* It stops at the first pair that is no byte. */
static JSValue bytes_of_hex(js_state *js, const char *text) {
    static ao_text bytes;
    ao_text_clear(&bytes);
    for (; hex_digit(text[0]) >= 0 && hex_digit(text[1]) >= 0; text += 2)
        ao_text_add_bytes(&bytes, &(char){(char)(hex_digit(text[0]) * 16 + hex_digit(text[1]))}, 1);
    return js_byte_array(js, bytes.bytes, bytes.size);
}

static JSValue from_hex(js_state *js, JSValue *argument) {
    return bytes_of_hex(js, hold_text(js, argument[0], NULL));
}

static const struct algorithm {
    const char *name;
    char *(*hash)(const uint8_t *bytes, size_t size, char *hex);
    size_t block_size;
} algorithms[] = {{"md5", MD5Data, MD5_BLOCK_LENGTH},
                  {"sha1", SHA1Data, SHA1_BLOCK_LENGTH},
                  {"sha256", SHA256Data, SHA256_BLOCK_LENGTH},
                  {"sha512", SHA512Data, SHA512_BLOCK_LENGTH}};

static JSValue hash_of(js_state *js, const struct algorithm *algorithm, const char *bytes, size_t size) {
    char hex[SHA512_DIGEST_STRING_LENGTH];
    return bytes_of_hex(js, algorithm->hash((const uint8_t *)bytes, size, hex));
}

/* One of the two rounds of RFC 2104. */
static JSValue hash_with_key(js_state *js, const struct algorithm *algorithm, JSValue key, char pad,
                             JSValue content) {
    static ao_text whole;
    size_t size;
    const char *bytes = js_bytes(js, key, &size);
    if (size > algorithm->block_size) bytes = js_bytes(js, hash_of(js, algorithm, bytes, size), &size);
    ao_text_clear(&whole);
    for (size_t at = 0; at < algorithm->block_size; at++)
        ao_text_add_bytes(&whole, &(char){(char)((at < size ? bytes[at] : 0) ^ pad)}, 1);
    bytes = js_bytes(js, content, &size);
    ao_text_add_bytes(&whole, bytes, size);
    return hash_of(js, algorithm, whole.bytes, whole.size);
}

/* Takes an algorithm, the content, and for an HMAC the key. */
static JSValue hash(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    const struct algorithm *algorithm = algorithms;
    while (strcmp(algorithm->name, name) != 0)
        if (++algorithm == algorithms + COUNT_OF(algorithms))
            js_mistake(js, "the hash \"%s\" is not simulated; md5, sha1, sha256 and sha512 are", name);
    if (!JS_IsUndefined(argument[2]))
        return hash_with_key(js, algorithm, argument[2], 0x5c,
                             hash_with_key(js, algorithm, argument[2], 0x36, argument[1]));
    size_t size;
    const char *bytes = js_bytes(js, argument[1], &size);
    return hash_of(js, algorithm, bytes, size);
}

static JSValue canonical(js_state *js, JSValue *argument) {
    return js_encode_as(js, argument[0], ENCODING_CANONICAL);
}

static JSValue copy(js_state *js, JSValue *argument) {
    size_t size;
    const char *text = js_encode(js, argument[0], &size);
    return js_decode(js, text, size);
}

const js_function js_byte_functions[] = {{"toUtf8", to_utf8, ANYWHERE}, {"fromUtf8", from_utf8, ANYWHERE},
                                         {"toHex", to_hex, ANYWHERE},   {"fromHex", from_hex, ANYWHERE},
                                         {"hash", hash, ANYWHERE},      {"canonical", canonical, ANYWHERE},
                                         {"copy", copy, ANYWHERE},      {0}};
