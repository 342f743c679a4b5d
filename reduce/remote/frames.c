/* A header is four little-endian words: the kind, the number, and the payload's sizes as sent and as unpacked. */
#include "reduce/remote/frames.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum { KIND, NUMBER, SENT_SIZE, SIZE, WORDS };
enum { LEVEL = 1, SHORTEST_PACKED = 64, LARGEST_WINDOW_BITS = 23, READ_BYTES = 256 * RS_KIB };

bool rs_frame_put(rs_bytes *to, rs_frame_kind kind, uint32_t number, rs_codec *writer, size_t largest)
{
    size_t size = writer->bytes.count;
    if (size <= largest) {
        RS_ARRAY_RESERVE(*to, to->count + RS_FRAME_HEADER_BYTES + size);
        unsigned char *payload = to->items + to->count + RS_FRAME_HEADER_BYTES;
        size_t sent =
            size < SHORTEST_PACKED ? size : ZSTD_compress(payload, size - 1, writer->bytes.items, size, LEVEL);
        sent = ZSTD_isError(sent) ? size : sent;
        if (sent == size && size > 0)
            memcpy(payload, writer->bytes.items, size);
        uint32_t header[WORDS] = {htole32(kind), htole32(number), htole32((uint32_t)sent), htole32((uint32_t)size)};
        memcpy(to->items + to->count, header, sizeof header);
        to->count += RS_FRAME_HEADER_BYTES + sent;
    }
    rs_codec_release(writer);
    return size <= largest;
}

rs_framing rs_frame_take(rs_bytes *from, size_t largest, rs_frame *frame)
{
    if (from->count < RS_FRAME_HEADER_BYTES)
        return RS_FRAME_PARTIAL;
    uint32_t header[WORDS];
    memcpy(header, from->items, sizeof header);
    size_t sent = le32toh(header[SENT_SIZE]);
    if (le32toh(header[KIND]) > RS_FRAME_PING || le32toh(header[SIZE]) > largest || sent > le32toh(header[SIZE]))
        return RS_FRAME_BROKEN;
    if (from->count - RS_FRAME_HEADER_BYTES < sent)
        return RS_FRAME_PARTIAL;
    *frame = (rs_frame){(rs_frame_kind)le32toh(header[KIND]), le32toh(header[NUMBER]), le32toh(header[SIZE])};
    RS_ARRAY_RESERVE(frame->payload, sent);
    memcpy(frame->payload.items, from->items + RS_FRAME_HEADER_BYTES, sent);
    frame->payload.count = sent;
    rs_bytes_drop(from, RS_FRAME_HEADER_BYTES + sent);
    return RS_FRAME_WHOLE;
}

static bool unpack(const rs_frame *frame, rs_bytes *plain)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer input = {frame->payload.items, frame->payload.count};
    size_t left = context ? ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, LARGEST_WINDOW_BITS) : SIZE_MAX;
    for (bool full = true; full && !ZSTD_isError(left) && plain->count <= frame->size;) {
        RS_ARRAY_RESERVE(*plain, RS_MIN(plain->count + READ_BYTES, (size_t)frame->size + 1));
        ZSTD_outBuffer output = {plain->items, plain->capacity, plain->count};
        left = ZSTD_decompressStream(context, &output, &input);
        plain->count = output.pos;
        full = left > 0 && output.pos == output.size;
    }
    ZSTD_freeDCtx(context);
    return left == 0 && input.pos == input.size && plain->count == frame->size;
}

rs_codec rs_frame_read(rs_frame *frame, const rs_summary *trace)
{
    rs_codec reader = rs_codec_reader(frame->payload, trace);
    if (frame->payload.count < frame->size) {
        reader.bytes = (rs_bytes){0};
        reader.failed = !unpack(frame, &reader.bytes);
        free(frame->payload.items);
    }
    frame->payload = (rs_bytes){0};
    return reader;
}

bool rs_bytes_receive(rs_bytes *bytes, int descriptor)
{
    RS_ARRAY_RESERVE(*bytes, bytes->count + READ_BYTES);
    ssize_t count = read(descriptor, bytes->items + bytes->count, READ_BYTES);
    bytes->count += (size_t)RS_MAX(count, 0);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

void rs_bytes_drop(rs_bytes *bytes, size_t count)
{
    bytes->count -= count;
    if (bytes->count > 0)
        memmove(bytes->items, bytes->items + count, bytes->count);
}
