#include "scenes/scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "scenes/methods.h"
#include "scenes/sifting.h"

enum { NAMES_SIZE = 256 };

const rs_scene *const rs_scenes[] = {&rs_scene_timeline,
                                     &rs_scene_terrain,
                                     &rs_scene_tunnel,
                                     &rs_scene_topology,
                                     &rs_scene_scatter,
                                     &rs_scene_logical,
                                     NULL};

/* Lists the names that it passes over. */
static const rs_scene *find_among(const rs_scene *const *scenes, const char *name, char known[NAMES_SIZE])
{
    for (const rs_scene *const *scene = scenes; *scene; scene++) {
        if (strcmp((*scene)->name, name) == 0)
            return *scene;
        size_t length = strlen(known);
        const char *before = scene[1] ? ", " : " or ";
        snprintf(known + length, NAMES_SIZE - length, "%s%s", length ? before : "", (*scene)->name);
    }
    return NULL;
}

const rs_scene *rs_scene_find(const char *name, rs_error *error)
{
    char scenes[NAMES_SIZE] = "";
    char charts[NAMES_SIZE] = "";
    const rs_scene *found = find_among(rs_scenes, name, scenes);
    if (!found)
        found = find_among(rs_charts, name, charts);
    if (!found)
        rs_error_set(error, RS_ERROR_USAGE, "there is no scene '%s'. Choose %s, or the chart %s.", name, scenes,
                     charts);
    return found;
}

void rs_legend_add(rs_legend *legend, rs_legend_shape shape, const char *name, const char *meaning, rs_color one,
                   rs_color other)
{
    if (legend->count == RS_LEGEND_ENTRIES)
        return;
    rs_legend_entry *entry = &legend->entries[legend->count++];
    *entry = (rs_legend_entry){.meaning = meaning, .colors = {one, other}, .state = RS_STATES, .shape = shape};
    rs_name_clean(entry->name, sizeof entry->name, name);
}

void rs_legend_add_overlay(rs_legend *legend, const rs_view *view, rs_overlay overlay, rs_legend_shape shape,
                           const char *meaning, rs_color color)
{
    if (legend->count == RS_LEGEND_ENTRIES)
        return;
    rs_legend_add(legend, shape, rs_overlay_name(overlay), meaning, color, color);
    legend->entries[legend->count - 1].overlay = 1U << overlay;
    legend->entries[legend->count - 1].hidden = rs_view_hides(view, overlay);
}

void rs_legend_add_states(rs_legend *legend, const rs_view *view)
{
    static const char *const meanings[RS_STATES] = {
        [RS_STATE_COMPUTING] = "Outside MPI; each region has its own shade",
        [RS_STATE_MPI] = "In an MPI call, and not held up by another rank",
        [RS_STATE_WAITING] = "In an MPI call, until another rank arrives",
        [RS_STATE_UNRECORDED] = "The tracer's own work, a time when recording was off, or another tool's idle state",
    };
    const rs_palette *palette = rs_palette_of(view->theme);
    for (rs_state state = 0; state < RS_STATES; state++) {
        rs_legend_add(legend, RS_LEGEND_SWATCH, rs_state_name(state), meanings[state],
                      rs_palette_state(palette, 0, state, 0), rs_palette_state(palette, 0, state, 1));
        legend->entries[legend->count - 1].state = state;
        legend->entries[legend->count - 1].hidden = view->hidden & 1U << state;
    }
    rs_legend_add(legend, RS_LEGEND_SWATCH, "Mixed",
                  "A pixel that holds several states mixes their colours by their shares",
                  palette->states[RS_STATE_COMPUTING], palette->states[RS_STATE_WAITING]);
    rs_legend_add_muted(legend, view);
    rs_legend_add(legend, RS_LEGEND_DIAMOND, "Abnormal",
                  "A visit far longer than its like: larger if worse, hollow if the rank does it often",
                  palette->abnormal, palette->abnormal);
}

uint32_t rs_shot_triangles(const rs_shot *shot)
{
    enum { WHILE_MOVING = 10000, AT_REST = 100000 };
    float detail = shot->frame->detail > 0 ? shot->frame->detail : 1;
    return (uint32_t)(shot->frame->moving ? WHILE_MOVING * detail : fmaxf(AT_REST, WHILE_MOVING * detail));
}
