#include "trace/import/inflow.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>
#if RS_HAVE_ZLIB
#include <zlib.h>
#endif

#include "base/memory.h"

enum { BUFFER_BYTES = 128 * RS_KIB, MARK_BYTES = 4, GZIP_HEADER = 16, LARGEST_WINDOW_BITS = 28 };

typedef enum packing { PLAIN, GZIP, ZSTD } packing;

typedef struct buffer {
    size_t at;
    size_t end;
    unsigned char bytes[BUFFER_BYTES];
} buffer;

struct rs_inflow {
    char *path;
    int descriptor;
    int failure;
    rs_progress *progress;
    packing packing;
#if RS_HAVE_ZLIB
    z_stream gzip;
#endif
    ZSTD_DCtx *zstd;
    bool in_frame; /* of the compressed data, which may have several */
    bool ended;
    bool cut;
    bool wide; /* UTF-16 */
    iconv_t narrowing;
    buffer stored;   /* as in the file */
    buffer unpacked; /* the head, and text that is still to be narrowed */
    buffer narrowed;
};

static size_t left_in(const buffer *from)
{
    return from->end - from->at;
}

static size_t take(buffer *from, unsigned char *bytes, size_t size)
{
    size = RS_MIN(size, left_in(from));
    memcpy(bytes, from->bytes + from->at, size);
    from->at += size;
    return size;
}

static bool refill(rs_inflow *self)
{
    if (left_in(&self->stored) > 0)
        return true;
    ssize_t size;
    do
        size = read(self->descriptor, self->stored.bytes, BUFFER_BYTES);
    while (size < 0 && errno == EINTR);
    self->failure = size < 0 ? errno : self->failure;
    self->stored.at = 0;
    self->stored.end = (size_t)RS_MAX(size, 0);
    rs_progress_advance(self->progress, self->stored.end);
    return size > 0;
}

#if RS_HAVE_ZLIB
static size_t inflate_some(rs_inflow *self, unsigned char *bytes, size_t size)
{
    z_stream *stream = &self->gzip;
    buffer *stored = &self->stored;
    /* Tapes and some copying programs pad a file with zeros. */
    if (!self->in_frame && left_in(stored) > 0 && stored->bytes[stored->at] == 0) {
        self->ended = true;
        return 0;
    }
    stream->next_in = stored->bytes + stored->at;
    stream->avail_in = (uInt)left_in(stored);
    stream->next_out = bytes;
    stream->avail_out = (uInt)RS_MIN(size, BUFFER_BYTES);
    int outcome = inflate(stream, Z_NO_FLUSH);
    stored->at = stored->end - stream->avail_in;
    self->in_frame = outcome != Z_STREAM_END;
    self->ended = outcome != Z_OK && outcome != Z_STREAM_END;
    size_t made = (size_t)(stream->next_out - bytes);
    if (outcome == Z_STREAM_END)
        inflateReset(stream);
    return made;
}
#endif

static size_t decompress_some(rs_inflow *self, unsigned char *bytes, size_t size)
{
    ZSTD_inBuffer in = {self->stored.bytes, self->stored.end, self->stored.at};
    ZSTD_outBuffer out = {bytes, size, 0};
    size_t outcome = ZSTD_decompressStream(self->zstd, &out, &in);
    self->ended = ZSTD_isError(outcome) || (out.pos == 0 && in.pos == self->stored.at);
    self->stored.at = in.pos;
    self->in_frame = outcome != 0;
    return out.pos;
}

static size_t unpack(rs_inflow *self, unsigned char *bytes, size_t size)
{
    size_t made = 0;
    while (made < size && !self->ended) {
        if (!refill(self) && !self->in_frame)
            self->ended = true;
        else if (self->packing == PLAIN)
            made += take(&self->stored, bytes + made, size - made);
#if RS_HAVE_ZLIB
        else if (self->packing == GZIP)
            made += inflate_some(self, bytes + made, size - made);
#endif
        else
            made += decompress_some(self, bytes + made, size - made);
    }
    self->cut = self->ended && self->in_frame;
    return made;
}

static bool narrow(rs_inflow *self)
{
    buffer *wide = &self->unpacked;
    size_t kept = left_in(wide);
    memmove(wide->bytes, wide->bytes + wide->at, kept);
    /* Half a buffer of UTF-16 always fits a whole one as UTF-8. */
    size_t added = unpack(self, wide->bytes + kept, BUFFER_BYTES / 2 - kept);
    char *in = (char *)wide->bytes;
    char *out = (char *)self->narrowed.bytes;
    size_t in_left = kept + added;
    size_t out_left = BUFFER_BYTES;
    while (iconv(self->narrowing, &in, &in_left, &out, &out_left) == (size_t)-1 && errno == EILSEQ && in_left >= 2) {
        in += 2;
        in_left -= 2;
    }
    wide->end = kept + added;
    wide->at = wide->end - in_left;
    self->narrowed.at = 0;
    self->narrowed.end = BUFFER_BYTES - out_left;
    return added > 0 || self->narrowed.end > 0;
}

static bool begins_with(const buffer *head, const char *mark)
{
    return left_in(head) >= strlen(mark) && memcmp(head->bytes, mark, strlen(mark)) == 0;
}

static void choose_packing(rs_inflow *self)
{
    refill(self);
#if RS_HAVE_ZLIB
    if (begins_with(&self->stored, "\x1f\x8b\x08") && inflateInit2(&self->gzip, MAX_WBITS + GZIP_HEADER) == Z_OK)
        self->packing = GZIP;
#endif
    /* The parallel compressor begins with a frame that is to be skipped. */
    bool zstd = begins_with(&self->stored, "\x28\xb5\x2f\xfd") || begins_with(&self->stored, "\x50\x2a\x4d\x18");
    self->zstd = zstd ? ZSTD_createDCtx() : NULL;
    if (self->zstd) {
        self->packing = ZSTD;
        ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_BITS);
    }
}

static void choose_encoding(rs_inflow *self)
{
    buffer *head = &self->unpacked;
    head->end = unpack(self, head->bytes, MARK_BYTES);
    if (begins_with(head, "\xef\xbb\xbf")) {
        head->at = strlen("\xef\xbb\xbf");
    } else if (begins_with(head, "\xff\xfe") || begins_with(head, "\xfe\xff")) {
        self->narrowing = iconv_open("UTF-8", "UTF-16");
        self->wide = (intptr_t)self->narrowing != -1;
    }
}

rs_inflow *rs_inflow_open(const char *path, rs_progress *progress, rs_error *error)
{
    /* Not blocking, since opening a pipe would wait for its writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        rs_error_set_errno(error, "cannot open %s", path);
        rs_error_set(error, RS_ERROR_FAILED, "%s. Check the path and its permissions", error->message);
        return NULL;
    }
    rs_inflow *self = RS_NEW(rs_inflow, 1);
    self->path = rs_text_new("%s", path);
    self->descriptor = descriptor;
    self->progress = progress;
    choose_packing(self);
    choose_encoding(self);
    return self;
}

void rs_inflow_destroy(rs_inflow **inflow)
{
    rs_inflow *doomed = *inflow;
    if (!doomed)
        return;
#if RS_HAVE_ZLIB
    if (doomed->packing == GZIP)
        inflateEnd(&doomed->gzip);
#endif
    if (doomed->wide)
        iconv_close(doomed->narrowing);
    ZSTD_freeDCtx(doomed->zstd);
    close(doomed->descriptor);
    free(doomed->path);
    free(doomed);
    *inflow = NULL;
}

size_t rs_inflow_read(rs_inflow *inflow, void *bytes, size_t size)
{
    unsigned char *to = bytes;
    size_t made = take(inflow->wide ? &inflow->narrowed : &inflow->unpacked, to, size);
    if (!inflow->wide)
        return made + unpack(inflow, to + made, size - made);
    while (made < size && narrow(inflow))
        made += take(&inflow->narrowed, to + made, size - made);
    return made;
}

bool rs_inflow_is_compressed(const rs_inflow *inflow)
{
    return inflow->packing != PLAIN;
}

bool rs_inflow_is_cut(const rs_inflow *inflow)
{
    return inflow->cut;
}

bool rs_inflow_check(const rs_inflow *inflow, rs_error *error)
{
    errno = inflow->failure;
    return !inflow->failure || rs_fail_errno(error, "cannot read %s", inflow->path);
}

bool rs_inflow_copy(rs_inflow *inflow, int descriptor, const char *folder, rs_error *error)
{
    unsigned char *bytes = RS_NEW(unsigned char, BUFFER_BYTES);
    bool written = descriptor >= 0;
    for (size_t size; written && !rs_progress_cancelled(inflow->progress) &&
                      (size = rs_inflow_read(inflow, bytes, BUFFER_BYTES)) > 0;)
        written = rs_file_write(descriptor, bytes, size);
    if (!written)
        rs_error_set_errno(error, "cannot unpack %s in %s", inflow->path, folder);
    free(bytes);
    if (rs_progress_cancelled(inflow->progress))
        return rs_fail_cancelled(error);
    return written && rs_inflow_check(inflow, error);
}

size_t rs_inflow_bare_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    bool compressed = dot && (strcmp(dot, ".gz") == 0 || strcmp(dot, ".zst") == 0 || strcmp(dot, ".zstd") == 0);
    return compressed ? (size_t)(dot - path) : strlen(path);
}
