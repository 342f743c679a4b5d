#include "scenes/scene.h"

#include <stdio.h>
#include <string.h>

#include "scenes/methods.h"

const rs_scene *const rs_scenes[] = {&rs_scene_timeline, &rs_scene_terrain, NULL};

const rs_scene *rs_scene_find(const char *name, rs_error *error)
{
    char known[256] = "";
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        if (strcmp((*scene)->name, name) == 0)
            return *scene;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s",
                 !length    ? ""
                 : scene[1] ? ", "
                            : " or ",
                 (*scene)->name);
    }
    rs_error_set(error, RS_ERROR_USAGE, "there is no scene '%s'. Choose %s.", name, known);
    return NULL;
}

rs_legend rs_scene_legend(const rs_view *view)
{
    static const char *const meanings[RS_STATES] = {
        [RS_STATE_COMPUTING] = "Outside MPI; each region has its own shade",
        [RS_STATE_MPI] = "In an MPI call, and not held up by another rank",
        [RS_STATE_WAITING] = "In an MPI call, until another rank arrives",
        [RS_STATE_UNRECORDED] = "The tracer's own work, or recording was off",
    };
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_legend legend = {0};
    for (rs_state state = 0; state < RS_STATES; state++)
        legend.entries[legend.count++] = (rs_legend_entry){
            .name = rs_state_name(state),
            .meaning = meanings[state],
            .colors = {rs_palette_state(palette, 0, state, 0), rs_palette_state(palette, 0, state, 1)},
            .state = state,
            .hidden = view->hidden & 1U << state,
        };
    legend.entries[legend.count++] = (rs_legend_entry){
        .name = "Mixed",
        .meaning = "A pixel that holds several states mixes their colours by their shares",
        .colors = {palette->states[RS_STATE_COMPUTING], palette->states[RS_STATE_WAITING]},
        .state = RS_STATES,
    };
    legend.entries[legend.count++] = (rs_legend_entry){
        .name = "Abnormal",
        .meaning = "A visit far longer than its like: larger if worse, hollow if the rank does it often",
        .colors = {palette->abnormal, palette->abnormal},
        .state = RS_STATES,
        .shape = RS_LEGEND_DIAMOND,
    };
    view->scene->methods->legend(palette, &legend);
    return legend;
}
