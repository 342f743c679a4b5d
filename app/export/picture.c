#include "app/export/picture.h"

#include <math.h>

#include "app/export/easel.h"
#include "app/export/png_file.h"

enum { DEFAULT_WIDTH = 1600, DEFAULT_HEIGHT = 900 };

/* Type grows with the picture as if that were this many points in size. In a smaller one it shrinks more slowly. */
static const float LAYOUT_WIDTH = 1200;
static const float LAYOUT_HEIGHT = 675;

bool rs_picture_write(const rs_study *study, const rs_picture *picture, const char *path, rs_error *error)
{
    rs_view view = picture->view;
    rs_caveat caveat = rs_study_caveat(study);
    char *name = rs_look_name(study->path);
    rs_frame frame = {
        .width = picture->size.width ? picture->size.width : DEFAULT_WIDTH,
        .height = picture->size.height ? picture->size.height : DEFAULT_HEIGHT,
        .legend = true,
        .playhead = picture->has_playhead,
        .title = name,
        .caveat = caveat.text,
    };
    float fit = fminf((float)frame.width / LAYOUT_WIDTH, (float)frame.height / LAYOUT_HEIGHT);
    frame.scale = fmaxf(fit, (1 + fit) / 2);

    rs_output *output = rs_output_open(path, error);
    rs_easel *easel = output ? rs_easel_create(study, &frame, error) : NULL;
    rs_image image;
    bool written = easel && rs_easel_draw(easel, &view, &image, error) && rs_png_write(output, &image, error) &&
                   rs_output_commit(output, error);
    rs_easel_destroy(&easel);
    rs_output_destroy(&output);
    free(name);
    return written;
}
