#include "trace/format.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/formats/otf2/otf2.h"
#include "trace/log/reader.h"

enum { SAMPLE_BYTES = 4096 };

static const rs_format *const formats[] = {&rs_format_recording, &rs_format_otf2};

static bool take_sample(rs_format_sample *sample, unsigned char *head, rs_error *error)
{
    /* Not blocking, since opening a pipe would wait for its writer. */
    int descriptor = open(sample->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    ssize_t size = opened && S_ISREG(status.st_mode) ? read(descriptor, head, SAMPLE_BYTES) : 0;
    if (!opened || size < 0)
        rs_error_set_errno(error, "cannot open %s", sample->path);
    if (descriptor >= 0)
        close(descriptor);
    if (!opened || size < 0)
        return rs_fail(error, "%s. Check the path and its permissions", error->message);
    sample->folder = S_ISDIR(status.st_mode);
    sample->head = head;
    sample->head_size = (size_t)size;
    if (!sample->folder && !S_ISREG(status.st_mode))
        return rs_fail(error, "%s is a device or a pipe. Save the trace to a file first", sample->path);
    if (!sample->folder && size == 0)
        return rs_fail(error, "%s is empty. Copy it again, or record the run again", sample->path);
    return true;
}

const rs_format *rs_format_detect(const char *path, rs_error *error)
{
    unsigned char head[SAMPLE_BYTES];
    rs_format_sample sample = {.path = path};
    if (!take_sample(&sample, head, error))
        return NULL;
    for (size_t index = 0; index < RS_COUNT(formats); index++)
        if (formats[index]->recognise(&sample))
            return formats[index];
    rs_error_set(error, RS_ERROR_FAILED,
                 "%s %s that Rankscape reads. Name a recording from `rankscape record`, or the .otf2 file of an OTF2 "
                 "archive",
                 path, sample.folder ? "holds no trace" : "is no trace");
    return NULL;
}
