#include "trace/format.h"

#include "trace/formats/formats.h"
#include "trace/formats/otf2/otf2.h"
#include "trace/log/reader.h"

/* Those without a magic number come last. */
static const rs_format *const formats[] = {
    &rs_format_recording,
#if RS_HAVE_OTF2
    &rs_format_otf2,
#endif
    &rs_format_paraver,   &rs_format_clog2, &rs_format_slog2, &rs_format_sddf, &rs_format_paje, &rs_format_slog1,
#if RS_HAVE_YAJL
    &rs_format_chrome,
#endif
    &rs_format_alog,      &rs_format_clog,
};

const rs_format *rs_format_detect(const char *path, rs_error *error)
{
    rs_format_sample sample;
    if (!rs_sample_take(&sample, path, error))
        return NULL;
    for (size_t index = 0; index < RS_COUNT(formats); index++)
        if (formats[index]->recognise(&sample))
            return sample.compressed && !formats[index]->unpacks ? rs_format_unpacking(formats[index]) : formats[index];
#if RS_HAVE_OTF2
    if (rs_format_unpacking(&rs_format_otf2)->recognise(&sample))
        return rs_format_unpacking(&rs_format_otf2);
#endif
    rs_format_refuse(&sample, error);
    return NULL;
}
