#include "scenes/tour/notation.h"

#include <math.h>
#include <string.h>

#include "base/settings.h"
#include "scenes/scene.h"

static const float RADIANS_A_DEGREE = (float)M_PI / 180;

size_t rs_numbers_read(const char *text, float *numbers, size_t most)
{
    for (size_t count = 0; count < most; count++) {
        char *end;
        numbers[count] = (float)rs_settings_decimal(text, &end);
        if (end == text || !isfinite(numbers[count]))
            return 0;
        end += strspn(end, " ");
        if (*end != ',')
            return *end ? 0 : count + 1;
        text = end + 1;
    }
    return 0;
}

static bool read_angles(rs_view *view, const char *text)
{
    float numbers[3] = {0, 0, 1};
    size_t count = rs_numbers_read(text, numbers, RS_COUNT(numbers));
    if (count < 2 || numbers[2] <= 0)
        return false;
    rs_camera *goal = &view->camera_goal;
    goal->turn = numbers[0] * RADIANS_A_DEGREE - view->scene->first_turn;
    goal->tilt = numbers[1] * RADIANS_A_DEGREE - view->scene->first_tilt;
    goal->closeness = count == 3 ? log2f(numbers[2]) : goal->closeness;
    return true;
}

bool rs_camera_read(rs_view *view, const char *text)
{
    rs_camera_mode mode = rs_view_camera_mode(view);
    bool known = read_angles(view, text);
    for (rs_viewpoint viewpoint = 0; viewpoint < RS_VIEWPOINTS; viewpoint++) {
        if (strcmp(text, rs_viewpoint_name(viewpoint)) == 0) {
            rs_view_look_from(view, viewpoint);
            known = true;
        }
    }
    for (rs_camera_mode other = 0; other < RS_CAMERA_MODES; other++) {
        mode = strcmp(text, rs_camera_mode_name(other)) == 0 ? other : mode;
        known |= strcmp(text, rs_camera_mode_name(other)) == 0;
    }
    rs_view_set_camera_mode(view, mode);
    rs_view_move_camera(view, (rs_camera){0}, false);
    return known;
}

rs_label rs_label_camera(const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    rs_label label;
    snprintf(label.text, sizeof label.text, "%.5g,%.5g,%.5g",
             remainderf((view->scene->first_turn + goal->turn) / RADIANS_A_DEGREE, 360),
             (view->scene->first_tilt + goal->tilt) / RADIANS_A_DEGREE, exp2f(goal->closeness));
    return label;
}

const char *rs_state_word(rs_state state)
{
    static const char *const words[RS_STATES] = {"computing", "mpi", "waiting", "unrecorded"};
    return words[state];
}
