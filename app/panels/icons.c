#include "app/panels/icons.h"

#include <math.h>

enum { MOST_STROKES = 4, MOST_CORNERS = 7, ARC_POINTS = 21 };

static const float LINE_WIDTH = 1.5F;

typedef struct corner {
    float x;
    float y;
} corner;

/* Through corners, or along an arc if it has a radius. Points from the icon's middle, degrees clockwise from the
 * right. A filled stroke is convex and runs clockwise. */
typedef struct stroke {
    size_t count;
    corner corners[MOST_CORNERS];
    bool filled;
    float radius;
    float from;
    float to;
} stroke;

#define CORNERS(...) .count = RS_COUNT(((corner[]){__VA_ARGS__})), .corners = {__VA_ARGS__}
#define LINE(...)            \
    {                        \
        CORNERS(__VA_ARGS__) \
    }
#define SHAPE(...)                           \
    {                                        \
        CORNERS(__VA_ARGS__), .filled = true \
    }
#define ARC(x, y, size, first, last)                   \
    {                                                  \
        ARC_POINTS, {{x, y}}, false, size, first, last \
    }
#define DISC(x, y, size, first, last)                 \
    {                                                 \
        ARC_POINTS, {{x, y}}, true, size, first, last \
    }

#define FRAME LINE({0, -5.5F}, {6.5F, -5.5F}, {6.5F, 5.5F}, {-6.5F, 5.5F}, {-6.5F, -5.5F}, {0, -5.5F})
#define CUBE                                                                                               \
    LINE({-6, -2}, {-2, -6}, {6, -6}, {6, 2}, {2, 6}, {-6, 6}, {-6, -2}), LINE({-6, -2}, {2, -2}, {2, 6}), \
        LINE({2, -2}, {6, -6})
#define SPEAKER SHAPE({-7, -2.5F}, {-4, -2.5F}, {-4, 2.5F}, {-7, 2.5F}), SHAPE({-4.5F, -2}, {0, -6}, {0, 6}, {-4.5F, 2})

/* An icon without strokes is its twin, mirrored. */
static const struct {
    stroke strokes[MOST_STROKES];
    rs_icon twin;
} icons[RS_ICONS] = {
    [RS_ICON_TO_START] = {.twin = RS_ICON_TO_END},
    [RS_ICON_PLAY_BACKWARD] = {.twin = RS_ICON_PLAY},
    [RS_ICON_PLAY] = {{SHAPE({-4, -6}, {6, 0}, {-4, 6})}},
    [RS_ICON_PAUSE] = {{SHAPE({-5, -6}, {-1, -6}, {-1, 6}, {-5, 6}), SHAPE({1, -6}, {5, -6}, {5, 6}, {1, 6})}},
    [RS_ICON_TO_END] = {{SHAPE({-5, -5}, {3, 0}, {-5, 5}), SHAPE({3, -5}, {5, -5}, {5, 5}, {3, 5})}},
    [RS_ICON_LOOP] = {{LINE({-6, 0.5F}, {-6, -2}, {-4.5F, -3.5F}, {3, -3.5F}), SHAPE({2.5F, -7}, {7, -3.5F}, {2.5F, 0}),
                       LINE({6, -0.5F}, {6, 2}, {4.5F, 3.5F}, {-3, 3.5F}), SHAPE({-2.5F, 7}, {-7, 3.5F}, {-2.5F, 0})}},
    [RS_ICON_MINUS] = {{LINE({-4, 0.5F}, {5, 0.5F})}},
    [RS_ICON_PLUS] = {{LINE({-4, 0.5F}, {5, 0.5F}), LINE({0.5F, -4}, {0.5F, 5})}},
    [RS_ICON_SOUND] = {{SPEAKER, ARC(0, 0, 3.6F, -45, 45), ARC(0, 0, 7, -48, 48)}},
    [RS_ICON_SILENCE] = {{SPEAKER, LINE({2.5F, -2.5F}, {7.5F, 2.5F}), LINE({2.5F, 2.5F}, {7.5F, -2.5F})}},
    [RS_ICON_SEARCH] = {{ARC(-1, -1, 4.5F, 45, 405), LINE({2.2F, 2.2F}, {6, 6})}},
    [RS_ICON_HELP] = {{ARC(0, -3, 3.3F, 185, 420), LINE({1.8F, -0.25F}, {0, 1}, {0, 3}), DISC(0, 5.7F, 1.1F, 0, 343)}},
    [RS_ICON_THEME] = {{ARC(0, 0, 6, 90, 450), DISC(0, 0, 6, -90, 90)}},
    [RS_ICON_UNDO] = {.twin = RS_ICON_REDO},
    [RS_ICON_REDO] = {{ARC(-2, 1.5F, 4, 90, 270), LINE({-2, -2.5F}, {3, -2.5F}), LINE({-2, 5.5F}, {2, 5.5F}),
                       SHAPE({2, -6.5F}, {7, -2.5F}, {2, 1.5F})}},
    [RS_ICON_WHOLE] = {{LINE({-6.5F, -2}, {-6.5F, -5.5F}, {-3, -5.5F}), LINE({3, -5.5F}, {6.5F, -5.5F}, {6.5F, -2}),
                        LINE({6.5F, 2}, {6.5F, 5.5F}, {3, 5.5F}), LINE({-3, 5.5F}, {-6.5F, 5.5F}, {-6.5F, 2})}},
    [RS_ICON_FULL_SCREEN] = {{LINE({1.5F, -5.5F}, {5.5F, -5.5F}, {5.5F, -1.5F}), LINE({5.5F, -5.5F}, {1.2F, -1.2F}),
                              LINE({-1.5F, 5.5F}, {-5.5F, 5.5F}, {-5.5F, 1.5F}), LINE({-5.5F, 5.5F}, {-1.2F, 1.2F})}},
    [RS_ICON_FROM_TOP] = {{CUBE, SHAPE({-6, -2}, {-2, -6}, {6, -6}, {2, -2})}},
    [RS_ICON_FROM_FRONT] = {{CUBE, SHAPE({-6, -2}, {2, -2}, {2, 6}, {-6, 6})}},
    [RS_ICON_FROM_SIDE] = {{CUBE, SHAPE({2, -2}, {6, -6}, {6, 2}, {2, 6})}},
    [RS_ICON_PATH] = {{LINE({-6, 4.5F}, {-2, 4.5F}, {1, -4.5F}, {6, -4.5F}), DISC(-6, 4.5F, 2, 0, 343),
                       DISC(6, -4.5F, 2, 0, 343)}},
    [RS_ICON_RULER] = {{LINE({0, 3.5F}, {-7.5F, 3.5F}, {-7.5F, -3.5F}, {7.5F, -3.5F}, {7.5F, 3.5F}, {0, 3.5F}),
                        LINE({-3.5F, -3.5F}, {-3.5F, -0.5F}), LINE({0, -3.5F}, {0, 1}),
                        LINE({3.5F, -3.5F}, {3.5F, -0.5F})}},
    [RS_ICON_BOX_ZOOM] = {{LINE({-3, 3.5F}, {-6.5F, 3.5F}, {-6.5F, -5.5F}, {5.5F, -5.5F}, {5.5F, -2.5F}),
                           ARC(2, 2, 3, 45, 405), LINE({4.2F, 4.2F}, {7, 7})}},
    [RS_ICON_MAP] = {{ARC(0, -2, 4.5F, 145, 395), LINE({-3.7F, 0.6F}, {0, 6}, {3.7F, 0.6F}),
                      DISC(0, -2, 1.6F, 0, 343)}},
    [RS_ICON_SPLIT] = {{FRAME, LINE({-6.5F, 1.5F}, {6.5F, 1.5F})}},
    [RS_ICON_SIDE] = {{FRAME, LINE({1.5F, -5.5F}, {1.5F, 5.5F})}},
    [RS_ICON_BOOKMARK] = {{LINE({0, -6.5F}, {4.5F, -6.5F}, {4.5F, 6.5F}, {0, 3}, {-4.5F, 6.5F}, {-4.5F, -6.5F},
                                {0, -6.5F})}},
    [RS_ICON_CROSS] = {{LINE({-3.5F, -3.5F}, {3.5F, 3.5F}), LINE({-3.5F, 3.5F}, {3.5F, -3.5F})}},
    [RS_ICON_CHECK] = {{LINE({-4, 0.5F}, {-1, 3.5F}, {4.5F, -3.5F})}},
    [RS_ICON_DOWN] = {{LINE({-3.5F, -1.5F}, {0, 2}, {3.5F, -1.5F})}},
    [RS_ICON_LEFT] = {.twin = RS_ICON_RIGHT},
    [RS_ICON_RIGHT] = {{LINE({-2, -4}, {2, 0}, {-2, 4})}},
    [RS_ICON_CHARTS] = {{SHAPE({-7, 0}, {-4, 0}, {-4, 6}, {-7, 6}), SHAPE({-2, -6}, {1, -6}, {1, 6}, {-2, 6}),
                         SHAPE({3, -3}, {6, -3}, {6, 6}, {3, 6})}},
    [RS_ICON_FILTER] = {{LINE({0, -5.5F}, {6, -5.5F}, {1.5F, 0}, {1.5F, 6}, {-1.5F, 4}),
                         LINE({-1.5F, 4.5F}, {-1.5F, 0}, {-6, -5.5F}, {0, -5.5F})}},
    [RS_ICON_SORT] = {{LINE({-6, -4.5F}, {7, -4.5F}), LINE({-6, 0.5F}, {3, 0.5F}), LINE({-6, 5.5F}, {-1, 5.5F})}},
    [RS_ICON_SLIDERS] = {{LINE({-7, -3.5F}, {7, -3.5F}), DISC(-2.5F, -3.5F, 2.8F, 0, 343), LINE({-7, 3.5F}, {7, 3.5F}),
                          DISC(2.5F, 3.5F, 2.8F, 0, 343)}},
    [RS_ICON_TABLE] = {{FRAME, LINE({-6.5F, -1.5F}, {6.5F, -1.5F}), LINE({-6.5F, 2}, {6.5F, 2}),
                        LINE({-1.5F, -1.5F}, {-1.5F, 5.5F})}},
    [RS_ICON_COPY] = {{LINE({-2.5F, -2.5F}, {5.5F, -2.5F}, {5.5F, 5.5F}, {-2.5F, 5.5F}, {-2.5F, -2.5F}),
                       LINE({-5.5F, 2.5F}, {-5.5F, -5.5F}, {2.5F, -5.5F})}},
    [RS_ICON_CAUTION] = {{ARC(0.5F, 0, 6.5F, 90, 450), LINE({0.5F, -3.5F}, {0.5F, 1}), DISC(0.5F, 3, 1, 0, 343)}},
    [RS_ICON_FOLDER] = {{LINE({-6.5F, 5.5F}, {-6.5F, -5.5F}, {-2, -5.5F}, {0, -3}, {6.5F, -3}, {6.5F, 5.5F},
                              {-6.5F, 5.5F})}},
    [RS_ICON_FILE] = {{LINE({-4.5F, 6.5F}, {-4.5F, -6.5F}, {1, -6.5F}, {4.5F, -3}, {4.5F, 6.5F}, {-4.5F, 6.5F})}},
    [RS_ICON_TRACE] = {{SHAPE({-7, -6}, {2, -6}, {2, -3}, {-7, -3}), SHAPE({-7, -1}, {7, -1}, {7, 2}, {-7, 2}),
                        SHAPE({-7, 4}, {-1, 4}, {-1, 7}, {-7, 7})}},
    [RS_ICON_LOGO] = {{SHAPE({-2, -8}, {5, 6}, {-9, 6}), SHAPE({5.5F, -2}, {10, 6}, {7, 6}, {4.2F, 0.4F})}},
};

static corner corner_of(const stroke *path, size_t index)
{
    if (path->radius == 0)
        return path->corners[index];
    float degrees = path->from + (path->to - path->from) * (float)index / (float)(path->count - 1);
    float angle = degrees * (float)M_PI / 180;
    return (corner){path->corners[0].x + path->radius * cosf(angle), path->corners[0].y + path->radius * sinf(angle)};
}

void rs_icon_draw(rs_ui *ui, rs_icon icon, rs_box box, rs_color color)
{
    bool mirrored = icons[icon].twin != RS_ICON_NONE;
    const stroke *strokes = icons[mirrored ? icons[icon].twin : icon].strokes;
    float x = roundf(rs_box_middle(box).x * ui->scale) / ui->scale;
    float y = roundf(rs_box_middle(box).y * ui->scale) / ui->scale;
    for (const stroke *path = strokes; path < strokes + MOST_STROKES && path->count; path++) {
        rs_point points[ARC_POINTS];
        for (size_t index = 0; index < path->count; index++) {
            /* A mirror image runs the other way round. */
            corner at = corner_of(path, mirrored ? path->count - 1 - index : index);
            points[index] = (rs_point){mirrored ? x - at.x : x + at.x, y + at.y, 0};
        }
        rs_toolkit_path(ui->toolkit, points, path->count, path->filled ? 0 : LINE_WIDTH, color);
    }
}
