#include "app/export/picture.h"

#include <math.h>

#include "app/export/easel.h"
#include "app/export/png_stream.h"

static const rs_size DEFAULT_SIZE = {1600, 900};

/* Type grows with the picture as if that were this many points in size. In a smaller one it shrinks more slowly. */
static const float LAYOUT_WIDTH = 1200;
static const float LAYOUT_HEIGHT = 675;

static const float PIXELS_A_DETAIL = 5e5F;
static const float MOST_DETAIL = 64;

rs_frame rs_picture_frame(const rs_study *study, rs_size size, rs_arena *texts)
{
    char *name = rs_look_name(study->path);
    float fit = fminf((float)size.width / LAYOUT_WIDTH, (float)size.height / LAYOUT_HEIGHT);
    float detail = (float)size.width * (float)size.height / PIXELS_A_DETAIL;
    rs_frame frame = {
        .width = size.width,
        .height = size.height,
        .scale = fmaxf(fit, (1 + fit) / 2),
        .detail = RS_CLAMP(detail, 1, MOST_DETAIL),
        .legend = true,
        .title = rs_arena_format(texts, "%s", name),
        .caveat = rs_arena_format(texts, "%s", rs_study_caveat(study).text),
    };
    free(name);
    return frame;
}

rs_size rs_picture_size(const rs_picture *picture, rs_size usual)
{
    usual.width *= picture->stereo.mode == RS_STEREO_SIDE_BY_SIDE ? 2 : 1;
    rs_size size = picture->size.width ? picture->size : usual;
    size.width += rs_stereo_is_halved(picture->stereo.mode) ? size.width % 2 : 0;
    return size;
}

static bool add_strip(void *stream, const rs_image *strip, rs_error *error)
{
    return rs_png_stream_add(stream, strip, error);
}

bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    if (!output)
        return false;
    rs_arena texts = {0};
    rs_size size = rs_picture_size(picture, DEFAULT_SIZE);
    rs_size eye = {rs_stereo_eye_width(picture->stereo.mode, size.width), size.height};
    rs_frame frame = rs_picture_frame(study, eye, &texts);
    frame.playhead = picture->has_playhead;
    frame.bare = picture->bare;
    rs_png_stream *stream = rs_png_stream_create(output, size.width, size.height);
    rs_easel *easel = rs_easel_create_stereo(study, &frame, picture->stereo, error);
    if (easel && picture->second)
        rs_tableau_pair(rs_easel_tableau(easel), study, picture->second);
    bool written = easel && rs_easel_pour(easel, &picture->view, (rs_strip_sink){add_strip, stream}, error) &&
                   rs_output_commit(output, error);
    if (written)
        rs_tableau_say_unheeded(rs_easel_tableau(easel));
    rs_easel_destroy(&easel);
    rs_png_stream_destroy(&stream);
    rs_output_destroy(&output);
    rs_arena_release(&texts);
    return written;
}
