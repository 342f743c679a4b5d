#include <math.h>
#include <string.h>

#include "base/duration.h"
#include "reduce/ranges.h"
#include "scenes/tour/analysis.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"
#include "trace/moment.h"

static const rs_time LONGEST_STAY = 3600 * RS_SECOND;
static const double LEAST_SECONDS = 1e-3; /* stands for none, since a stop's 0 means that it has not said */
static const double SLOWEST = 1e-12;
static const double FASTEST = 1e9;

static const rs_option TOP_KEYS[] = {{"version"}, {0}};

/* clang-format off */
static const rs_option STOP_KEYS[] = {
    /* The stop. */
    {"title"}, {"caption"}, {"seconds"}, {"travel"}, {"drift"},
    /* What is in sight, and what plays. */
    {"scene"}, {"from"}, {"to"}, {"ranks"}, {"select"}, {"picked"}, {"at"}, {"play"}, {"loop"}, {"speed"},
    /* How it is shown. */
    {"camera", .value = "WHERE..."}, {"target"}, {"height"}, {"color"}, {"x-axis"}, {"z-axis"}, {"hide"}, {"expand"},
    {"split"}, {"critical-path"}, {"layout"}, {"stack"}, {"slice"},
    /* What is analysed. */
    {"filter", .value = "TERM..."}, {"highlight", .value = "TERM..."}, {"sort"}, {"pin"}, {"measure"},
    {"chart", .value = "NAME..."}, {"set", .value = "OPTION=VALUE..."}, {0},
};
/* clang-format on */

static bool read_switch(const rs_stanza *section, const char *key, bool *on, rs_error *error)
{
    unsigned word = *on;
    bool read = rs_stanza_word(section, key, "no|yes", &word, error);
    *on = word;
    return read;
}

static bool read_seconds(const rs_stanza *section, const char *key, double *seconds, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    rs_time length;
    if (!setting)
        return true;
    if (!rs_duration_parse(setting->value, RS_TIME_LIMIT, &length) || length > LONGEST_STAY)
        return rs_fail_at(error, setting->place, "'%s' takes seconds up to %g, such as 4 or 1.5, not '%s'", key,
                          rs_seconds(LONGEST_STAY), setting->value);
    *seconds = fmax(rs_seconds(length), LEAST_SECONDS);
    return true;
}

static bool read_time(const rs_stanza *section, const char *key, const rs_tour_ground *ground, rs_time *time,
                      rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    return !setting || rs_ground_time(ground, setting->value, time) ||
           rs_fail_at(error, setting->place, "'%s' takes %s, not '%s'", key, RS_MOMENT_FORMS, setting->value);
}

static bool read_scene(rs_view *view, const rs_stanza *section, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "scene");
    if (!setting)
        return true;
    rs_choice choice = {.nearest.typed = setting->value};
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        view->scene = *scene;
        if (rs_choice_offer(&choice, view->scene->name))
            return true;
    }
    return rs_fail_choice(error, setting->place, &choice, "there is no scene '%s'", setting->value);
}

/* Times of different kinds, such as 2s and 40%, may be in order on one trace and not on another. */
static bool check_order(const rs_stanza *section, rs_error *error)
{
    const rs_setting *from = rs_stanza_find(section, "from");
    const rs_setting *to = rs_stanza_find(section, "to");
    rs_moment start;
    rs_moment end;
    if (!from || !to || !rs_moment_read(&start, from->value) || !rs_moment_read(&end, to->value))
        return true;
    return start.kind != end.kind || start.amount < end.amount ||
           rs_fail_at(error, to->place, "'to' is %s, which is not after 'from', %s", to->value, from->value);
}

static bool read_window(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    rs_window window = view->bounds;
    if (!read_time(section, "from", ground, &window.from, error) ||
        !read_time(section, "to", ground, &window.to, error) || !check_order(section, error))
        return false;
    if (window.from < window.to)
        rs_view_show_window(view, window);
    return true;
}

static bool read_ranks(rs_view *view, const rs_stanza *section, const rs_rank_set *ranks, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "ranks");
    return !setting || strcmp(setting->value, "all") == 0 || rs_shown_ranks_read(view, ranks, setting->value) ||
           rs_fail_at(error, setting->place, "'ranks' takes one stretch of ranks, such as 16-47, not '%s'",
                      setting->value);
}

static bool read_expansion(rs_view *view, const rs_stanza *section, const rs_rank_set *ranks, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "expand");
    view->expanded.chosen = setting != NULL;
    if (!setting || strcmp(setting->value, "none") == 0)
        return true;
    rs_ranges ranges = {0};
    bool sound = rs_ranges_parse(&ranges, setting->value);
    for (size_t index = 0; sound && index < ranges.count; index++) {
        rs_range range = ranges.items[index];
        for (uint32_t position = 0; position < ranks->count; position++) {
            uint32_t rank = rs_rank_set_at(ranks, position);
            if (rank > range.last || view->expanded.count == RS_VIEW_EXPANDED_LIMIT)
                break;
            if (rank >= range.first && (rank - range.first) % range.step == 0 && !rs_view_expanded(view, rank))
                rs_view_toggle_expanded(view, rank);
        }
    }
    RS_ARRAY_RELEASE(ranges);
    return sound ||
           rs_fail_at(error, setting->place, "'expand' takes ranks such as 3,8-11, or none, not '%s'", setting->value);
}

static bool read_hidden(rs_view *view, const rs_stanza *section, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "hide");
    return !setting || rs_hidden_read(view, setting->value, error) || rs_error_locate(error, setting->place);
}

static bool read_bindings(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const rs_setting *setting = rs_stanza_find(section, rs_channel_name(channel));
        if (!setting)
            continue;
        const rs_binding *binding = rs_binding_create(setting->value, ground->bindings, error);
        if (!binding)
            return rs_error_locate(error, setting->place);
        view->bound[channel] = rs_ground_lacks(ground, binding) ? NULL : binding;
    }
    return true;
}

static bool read_arrangement(rs_arrangement *arrangement, const rs_stanza *section, rs_error *error)
{
    const rs_setting *layout = rs_stanza_find(section, "layout");
    const rs_setting *slice = rs_stanza_find(section, "slice");
    if (layout && !rs_placing_read(&arrangement->layout, layout->value, error))
        return rs_error_locate(error, layout->place);
    if (slice && !rs_slice_read(&arrangement->slice, slice->value, error))
        return rs_error_locate(error, slice->place);
    return read_switch(section, "stack", &arrangement->stacked, error);
}

static bool refuse_camera(const rs_setting *setting, rs_error *error)
{
    rs_choice choice = {.nearest.typed = setting->value};
    for (rs_viewpoint viewpoint = 0; viewpoint < RS_VIEWPOINTS; viewpoint++)
        rs_choice_offer(&choice, rs_viewpoint_name(viewpoint));
    for (rs_camera_mode mode = 0; mode < RS_CAMERA_MODES; mode++)
        rs_choice_offer(&choice, rs_camera_mode_name(mode));
    return rs_fail_choice(error, setting->place, *choice.suggested ? &choice : NULL, "'camera' takes %s, not '%s'",
                          RS_CAMERA_FORMS, setting->value);
}

static bool read_camera(rs_view *view, const rs_stanza *section, rs_error *error)
{
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, "camera") == 0 && !rs_camera_read(view, setting->value))
            return refuse_camera(setting, error);
    }
    const rs_setting *target = rs_stanza_find(section, "target");
    if (target && !rs_target_read(view, target->value))
        return rs_fail_at(error, target->place, "'target' takes %s, not '%s'", RS_TARGET_FORM, target->value);
    if (!view->scene->spatial)
        view->camera = view->camera_goal = (rs_camera){0};
    return true;
}

/* With no speed of its own, a stop that plays crosses what is left of its window once. */
static bool read_playback(rs_stop *stop, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    enum { PAUSED, FORWARD, BACKWARD };
    rs_view *view = &stop->view;
    rs_playback *playback = &view->playback;
    unsigned play = PAUSED;
    if (!rs_stanza_word(section, "play", "no|yes|backward", &play, error))
        return false;
    playback->playing = play != PAUSED;
    playback->backward = play == BACKWARD;
    rs_time playhead = playback->backward ? view->window.to : view->window.from;
    if (!read_time(section, "at", ground, &playhead, error))
        return false;
    rs_view_seek(view, playhead);
    rs_time left = playback->backward ? playback->playhead - view->window.from : view->window.to - playback->playhead;
    bool fits = playback->playing && left > 0;
    playback->speed = fits ? rs_seconds(left) / rs_stop_seconds(stop) : ground->first.playback.speed;
    return rs_stanza_number(section, "speed", SLOWEST, FASTEST, &playback->speed, error) &&
           read_switch(section, "loop", &playback->loop, error);
}

static const char *prose_of(const rs_stanza *section, const char *key)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    return setting ? setting->prose : "";
}

static bool read_looks(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    return read_camera(view, section, error) && read_bindings(view, section, ground, error) &&
           read_arrangement(&view->arrangement, section, error) && read_hidden(view, section, error) &&
           read_expansion(view, section, rs_rank_set_rising(ground->ranks), error) &&
           read_switch(section, "split", &view->split, error) &&
           read_switch(section, "critical-path", &view->shows_path, error);
}

bool rs_stop_read(rs_tour *tour, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    if (strcmp(section->name, RS_STOP_HEADING) != 0)
        return rs_fail_at(error, section->place,
                          "a tour has no [%s]. Begin each stop with [%s], and name it with "
                          "`title = ...`",
                          section->name, RS_STOP_HEADING);
    rs_stop stop = {rs_ground_view(ground), prose_of(section, "title"), prose_of(section, "caption")};
    rs_view *view = &stop.view;
    bool drifts = true;
    if (!rs_stanza_check(section, STOP_KEYS, error) || !read_seconds(section, "seconds", &stop.seconds, error) ||
        !read_seconds(section, "travel", &stop.travel, error) || !read_switch(section, "drift", &drifts, error) ||
        !read_scene(view, section, error) || !read_window(view, section, ground, error) ||
        !read_ranks(view, section, ground->ranks, error) || !read_looks(view, section, ground, error) ||
        !rs_analysis_read(view, section, ground, error) || !read_playback(&stop, section, ground, error) ||
        !rs_selection_read(view, section, ground, error))
        return false;
    stop.still = !drifts;
    rs_tour_add(tour, &stop);
    return true;
}

bool rs_tour_read(rs_tour *tour, const rs_settings *file, const rs_tour_ground *ground, rs_error *error)
{
    if (!rs_settings_version(file, "tour", RS_TOUR_VERSION, NULL, error))
        return false;
    if (file->sections.count == 1)
        return rs_fail(error, "%s has no stops. Begin each with a line [%s]", file->file, RS_STOP_HEADING);
    if (!rs_stanza_check(&file->sections.items[0], TOP_KEYS, error))
        return false;
    for (size_t index = 1; index < file->sections.count; index++)
        if (!rs_stop_read(tour, &file->sections.items[index], ground, error))
            return false;
    return true;
}

static rs_tour_ground nowhere(const rs_rank_set *one_rank, rs_arena *bindings)
{
    return (rs_tour_ground){NULL, one_rank, rs_view_of(rs_scenes[0], (rs_window){0, RS_SECOND}, 1), bindings};
}

bool rs_tour_check(const rs_settings *file, rs_error *error)
{
    rs_tour tour = {0};
    rs_rank_set ranks = rs_rank_set_all(1);
    rs_tour_ground ground = nowhere(&ranks, &tour.texts);
    bool sound = rs_tour_read(&tour, file, &ground, error);
    rs_tour_release(&tour);
    return sound;
}

bool rs_stop_check(const rs_stanza *section, rs_error *error)
{
    rs_tour tour = {0};
    rs_rank_set ranks = rs_rank_set_all(1);
    rs_tour_ground ground = nowhere(&ranks, &tour.texts);
    bool sound = rs_stop_read(&tour, section, &ground, error);
    rs_tour_release(&tour);
    return sound;
}

bool rs_stop_has_key(const char *key)
{
    const rs_option *known = STOP_KEYS;
    while (known->name && strcmp(known->name, key) != 0)
        known++;
    return known->name;
}
