/* Values as bytes, in an order and width that no machine changes.
 *
 * One function codes a type in both directions, so the two cannot disagree: it gets the value to write, and returns or
 * leaves the value that was read. A reader checks every length and range. After its first failure it gives only zeros.
 */
#pragma once

#include "base/memory.h"
#include "trace/summary.h"

typedef RS_ARRAY(unsigned char) rs_bytes;

typedef struct rs_codec {
    bool reads;
    bool failed;
    rs_bytes bytes;
    size_t read_count;
    const rs_summary *trace; /* whose ranks, locations and regions a reader accepts */
    rs_time last_instant;
} rs_codec;

/* Takes over the bytes. The zero codec is a writer. */
rs_codec rs_codec_reader(rs_bytes bytes, const rs_summary *trace);

/* Frees the bytes. True if a reader has read all of them, and found no fault. */
bool rs_codec_release(rs_codec *codec);

/* Fails a reader unless the condition holds. Returns whether all is well. */
bool rs_codec_require(rs_codec *codec, bool condition);

/* So many bytes to fill, or that were read; null after a failure. They last until the next call. */
unsigned char *rs_code_bytes(rs_codec *codec, size_t count);

uint64_t rs_code_up_to(rs_codec *codec, uint64_t value, uint64_t most);
int64_t rs_code_signed(rs_codec *codec, int64_t value);
double rs_code_real(rs_codec *codec, double value);

/* A number below `count`, or RS_NONE, or the 0 of a field that is not in use. */
uint32_t rs_code_index(rs_codec *codec, uint32_t value, uint32_t count);

/* Of things that follow and take a byte or more each. */
size_t rs_code_count(rs_codec *codec, size_t count, size_t most);

/* A reader clamps these, so that sums and differences of them fit. */
rs_time rs_code_length(rs_codec *codec, rs_time length);
rs_time rs_code_instant(rs_codec *codec, rs_time instant);

/* A reader puts the text in the arena. Null is written as the empty text. */
const char *rs_code_text(rs_codec *codec, const char *text, rs_arena *arena);
void rs_code_text_in(rs_codec *codec, char *text, size_t size);

#define RS_CODE_UP_TO(codec, field, most) ((field) = (__typeof__(field))rs_code_up_to(codec, (uint64_t)(field), most))
#define RS_CODE(codec, field) RS_CODE_UP_TO(codec, field, UINT64_MAX >> (64 - 8 * sizeof(field)))
#define RS_CODE_FLAG(codec, field) RS_CODE_UP_TO(codec, field, 1)
#define RS_CODE_SIGNED(codec, field) ((field) = (__typeof__(field))rs_code_signed(codec, field))
#define RS_CODE_REAL(codec, field) ((field) = (__typeof__(field))rs_code_real(codec, field))
#define RS_CODE_LENGTH(codec, field) ((field) = rs_code_length(codec, field))
#define RS_CODE_INSTANT(codec, field) ((field) = rs_code_instant(codec, field))
#define RS_CODE_WINDOW(codec, field) (RS_CODE_INSTANT(codec, (field).from), RS_CODE_INSTANT(codec, (field).to))
#define RS_CODE_TEXT(codec, field) rs_code_text_in(codec, field, sizeof(field))
#define RS_CODE_RANK(codec, field) ((field) = rs_code_index(codec, field, (codec)->trace->rank_count))
#define RS_CODE_LOCATION(codec, field) ((field) = rs_code_index(codec, field, (codec)->trace->location_count))
#define RS_CODE_REGION(codec, field) ((field) = rs_code_index(codec, field, (codec)->trace->region_count))

/* A reader's array grows with what is really there. `code` takes the codec and an item's address. */
#define RS_CODE_ARRAY(codec, array, code)                               \
    do {                                                                \
        size_t all = rs_code_count(codec, (array).count, SIZE_MAX);     \
        for (size_t item = 0; item < all && !(codec)->failed; item++) { \
            if ((codec)->reads)                                         \
                RS_ARRAY_PUSH(array, (__typeof__(*(array).items)){0});  \
            code(codec, &(array).items[item]);                          \
        }                                                               \
    } while (0)
