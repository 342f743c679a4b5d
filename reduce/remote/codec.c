#include "reduce/remote/codec.h"

#include <string.h>

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

static const rs_time FURTHEST = 2 * RS_TIME_LIMIT;

rs_codec rs_codec_reader(rs_bytes bytes, const rs_summary *trace)
{
    return (rs_codec){.reads = true, .bytes = bytes, .trace = trace};
}

bool rs_codec_release(rs_codec *codec)
{
    bool whole = !codec->failed && codec->read_count == codec->bytes.count;
    RS_ARRAY_RELEASE(codec->bytes);
    return whole;
}

bool rs_codec_require(rs_codec *codec, bool condition)
{
    codec->failed |= codec->reads && !condition;
    return !codec->failed;
}

unsigned char *rs_code_bytes(rs_codec *codec, size_t count)
{
    if (!rs_codec_require(codec, codec->bytes.items && count <= codec->bytes.count - codec->read_count))
        return NULL;
    if (codec->reads) {
        codec->read_count += count;
        return codec->bytes.items + codec->read_count - count;
    }
    RS_ARRAY_RESERVE(codec->bytes, codec->bytes.count + count);
    codec->bytes.count += count;
    return codec->bytes.items + codec->bytes.count - count;
}

uint64_t rs_code_up_to(rs_codec *codec, uint64_t value, uint64_t most)
{
    if (!codec->reads) {
        uint64_t rest = value;
        for (; rest >= MORE_DIGITS; rest >>= DIGIT_BITS)
            RS_ARRAY_PUSH(codec->bytes, (unsigned char)(rest | MORE_DIGITS));
        RS_ARRAY_PUSH(codec->bytes, (unsigned char)rest);
        return value;
    }
    uint64_t read = 0;
    for (unsigned shift = 0; rs_codec_require(codec, shift < 64 && codec->read_count < codec->bytes.count);
         shift += DIGIT_BITS) {
        uint64_t digit = codec->bytes.items[codec->read_count++];
        read |= digit % MORE_DIGITS << shift;
        if (digit < MORE_DIGITS)
            break;
    }
    return rs_codec_require(codec, read <= most) ? read : 0;
}

int64_t rs_code_signed(rs_codec *codec, int64_t value)
{
    uint64_t folded = rs_code_up_to(codec, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0), UINT64_MAX);
    return (int64_t)(folded >> 1 ^ (folded & 1 ? UINT64_MAX : 0));
}

/* With its bytes reversed, a round number is a small one. */
double rs_code_real(rs_codec *codec, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = __builtin_bswap64(rs_code_up_to(codec, __builtin_bswap64(bits), UINT64_MAX));
    memcpy(&value, &bits, sizeof bits);
    return value;
}

uint32_t rs_code_index(rs_codec *codec, uint32_t value, uint32_t count)
{
    uint32_t from_one = (uint32_t)rs_code_up_to(codec, (uint32_t)(value + 1), RS_MAX(count, 1));
    return codec->failed ? 0 : from_one - 1;
}

size_t rs_code_count(rs_codec *codec, size_t count, size_t most)
{
    count = rs_code_up_to(codec, count, most);
    return rs_codec_require(codec, count <= codec->bytes.count - codec->read_count) ? count : 0;
}

rs_time rs_code_length(rs_codec *codec, rs_time length)
{
    rs_time coded = rs_code_signed(codec, length);
    return RS_CLAMP(coded, -FURTHEST, FURTHEST);
}

rs_time rs_code_instant(rs_codec *codec, rs_time instant)
{
    rs_time step = rs_code_signed(codec, RS_CLAMP(instant, -FURTHEST, FURTHEST) - codec->last_instant);
    instant = codec->last_instant + RS_CLAMP(step, -2 * FURTHEST, 2 * FURTHEST);
    return codec->last_instant = RS_CLAMP(instant, -FURTHEST, FURTHEST);
}

/* Returns the characters, without a zero after them. */
static const char *code_characters(rs_codec *codec, const char *text, size_t most, size_t *length)
{
    *length = rs_code_count(codec, codec->reads ? 0 : strlen(text), most);
    unsigned char *bytes = rs_code_bytes(codec, *length);
    if (bytes && !codec->reads)
        memcpy(bytes, text, *length);
    return bytes ? (const char *)bytes : "";
}

const char *rs_code_text(rs_codec *codec, const char *text, rs_arena *arena)
{
    size_t length;
    const char *characters = code_characters(codec, text ? text : "", SIZE_MAX, &length);
    return codec->reads ? rs_arena_text(arena, characters, length) : text;
}

void rs_code_text_in(rs_codec *codec, char *text, size_t size)
{
    size_t length;
    const char *characters = code_characters(codec, text, size - 1, &length);
    memcpy(text, characters, length);
    text[length] = '\0';
}
