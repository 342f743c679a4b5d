#include "trace/export/outflow.h"

#include <errno.h>
#include <stdio_ext.h>
#include <string.h>
#include <zstd.h>
#if RS_HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

#include "base/file.h"
#include "trace/export/export.h"

enum { BUFFER_BYTES = 256 * RS_KIB, GZIP_LEVEL = 3, GZIP_WRAPPER = 16, GZIP_MEMORY_LEVEL = 8 };

struct rs_outflow {
    rs_output *output;
    FILE *stream;
    bool deflates;
#if RS_HAVE_ZLIB
    z_stream gzip;
#endif
    ZSTD_CCtx *zstd;
    int failure; /* an errno */
    char plain[BUFFER_BYTES];
    unsigned char packed[BUFFER_BYTES];
};

static void store(rs_outflow *self, const void *bytes, size_t size)
{
    if (!self->failure && !rs_file_write(self->output->descriptor, bytes, size))
        self->failure = errno;
}

#if RS_HAVE_ZLIB
static void pack_gzip(rs_outflow *self, const char *bytes, size_t size, bool last)
{
    self->gzip.next_in = (const Bytef *)bytes;
    self->gzip.avail_in = (uInt)size;
    do {
        self->gzip.next_out = self->packed;
        self->gzip.avail_out = BUFFER_BYTES;
        deflate(&self->gzip, last ? Z_FINISH : Z_NO_FLUSH);
        store(self, self->packed, BUFFER_BYTES - self->gzip.avail_out);
    } while (self->gzip.avail_out == 0);
}
#endif

static void pack_zstd(rs_outflow *self, const char *bytes, size_t size, bool last)
{
    ZSTD_inBuffer input = {bytes, size, 0};
    size_t held;
    do {
        ZSTD_outBuffer output = {self->packed, BUFFER_BYTES, 0};
        held = ZSTD_compressStream2(self->zstd, &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(held))
            self->failure = ENOMEM;
        store(self, self->packed, output.pos);
    } while (!self->failure && (last ? held > 0 : input.pos < size));
}

static void pack(rs_outflow *self, const char *bytes, size_t size, bool last)
{
    if (self->zstd)
        pack_zstd(self, bytes, size, last);
#if RS_HAVE_ZLIB
    else if (self->deflates)
        pack_gzip(self, bytes, size, last);
#endif
    else
        store(self, bytes, size);
}

static ssize_t take_bytes(void *cookie, const char *bytes, size_t size)
{
    rs_outflow *self = cookie;
    pack(self, bytes, size, false);
    return self->failure ? 0 : (ssize_t)size;
}

rs_outflow *rs_outflow_open(const char *path, rs_error *error)
{
    const char *compression = rs_export_compression(path);
    if (!RS_HAVE_ZLIB && strcmp(compression, ".gz") == 0) {
        rs_error_set(error, RS_ERROR_FAILED, "cannot write %s, since this build has no zlib. End the name in .zst",
                     path);
        return NULL;
    }
    rs_output *output = rs_output_open(path, error);
    if (!output)
        return NULL;
    rs_outflow *self = RS_NEW(rs_outflow, 1);
    self->output = output;
#if RS_HAVE_ZLIB
    if (strcmp(compression, ".gz") == 0)
        self->deflates = deflateInit2(&self->gzip, GZIP_LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, GZIP_MEMORY_LEVEL,
                                      Z_DEFAULT_STRATEGY) == Z_OK;
#endif
    if (strcmp(compression, ".zst") == 0)
        self->zstd = ZSTD_createCCtx();
    self->stream = fopencookie(self, "w", (cookie_io_functions_t){.write = take_bytes});
    if (!self->stream || (*compression && !self->deflates && !self->zstd)) {
        rs_error_set(error, RS_ERROR_FAILED, "cannot write %s: there is not enough memory", path);
        rs_outflow_destroy(&self);
        return NULL;
    }
    setvbuf(self->stream, self->plain, _IOFBF, BUFFER_BYTES);
    __fsetlocking(self->stream, FSETLOCKING_BYCALLER);
    return self;
}

FILE *rs_outflow_stream(const rs_outflow *outflow)
{
    return outflow->stream;
}

bool rs_outflow_commit(rs_outflow *outflow, rs_error *error)
{
    fflush(outflow->stream);
    pack(outflow, "", 0, true);
    if (outflow->failure)
        return rs_fail(error, "cannot write %s: %s. Make room there, or write a smaller cut", outflow->output->path,
                       strerror(outflow->failure));
    return rs_output_commit(outflow->output, error);
}

void rs_outflow_destroy(rs_outflow **outflow)
{
    rs_outflow *doomed = *outflow;
    if (!doomed)
        return;
    if (doomed->stream) {
        __fpurge(doomed->stream);
        fclose(doomed->stream);
    }
#if RS_HAVE_ZLIB
    if (doomed->deflates)
        deflateEnd(&doomed->gzip);
#endif
    ZSTD_freeCCtx(doomed->zstd);
    rs_output_destroy(&doomed->output);
    free(doomed);
    *outflow = NULL;
}
