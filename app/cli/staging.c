#include "app/cli/staging.h"

#include <string.h>

#include "app/cli/filters.h"
#include "app/cli/look.h"
#include "scenes/charts/draft.h"
#include "scenes/lineup.h"
#include "scenes/tour/notation.h"
#include "trace/moment.h"

const rs_option rs_staging_options[] = {
    {"scene", 0, "NAME", "timeline (the default), terrain, tunnel, topology, scatter or logical"},
    {"chart", 0, "NAME", "a chart in place of the scene, or in the window beside it, where it may be repeated"},
    {"set", 0, "OPTION=VALUE", "an option of the chart named last, such as as=table; may be repeated"},
    {"theme", 0, "dark|light", "dark by default; light suits print and projectors"},
    {"at", 0, "TIME", "put the playhead at this time"},
    {"camera", 0, "WHERE", "top, front, side, follow, ride, fly, or TURN,TILT[,ZOOM] in degrees; may be repeated"},
    {"height", 0, "METRIC", "what height shows: waiting, mpi, counter:NAME, PIPELINE.ini:NAME, ..."},
    {"color", 0, "METRIC", "what colour shows, in a 3D scene or the heat map"},
    {"x-axis", 0, "METRIC", "what the scatter's first axis shows"},
    {"z-axis", 0, "METRIC", "and its second"},
    {"layout", 0, "grid|node|graph", "how the topology places ranks; by default it chooses"},
    {"stack", 0, NULL, "stack time upward in the topology"},
    {"slice", 0, "WHERE", "where the topology cuts a 3D grid open: x, y, z, a layer such as z=3, or none"},
    {"critical-path", 0, NULL, "draw the critical path"},
    {"measure", 0, "FROM,TO", "lay the timeline's ruler between two times"},
    {"split", 0, NULL, "show the timeline below a 3D scene"},
    {"sort", 0, "KEY", "order the ranks by rank, node, cluster or a metric, the largest first; -KEY reverses"},
    {"pin", 0, "RANKS", "keep these ranks on top, in this order"},
    {"highlight", 0, "TERM", "dim what does not pass this term, which is as for --filter; may be repeated"},
    {"select", 0, "RANK@TIME", "select what a rank does then; a wait gets the chain back to its cause"},
    {0},
};

static bool read_camera(rs_view *view, const char *text, rs_error *error)
{
    return rs_camera_read(view, text) || rs_fail_usage(error, "--camera takes %s, not '%s'", RS_CAMERA_FORMS, text);
}

static bool check_spatial_options(const rs_arguments *arguments, const rs_view *view, rs_error *error)
{
    static const char *const spatial[] = {"camera", "split"};
    const rs_scene *scene = view->scene;
    unsigned channels = scene->channels;
    for (uint32_t place = 0; place < view->board.count; place++)
        channels |= view->board.open[place]->channels;
    for (size_t index = 0; index < RS_COUNT(spatial) && !scene->spatial; index++)
        if (rs_arguments_has(arguments, spatial[index]))
            return rs_fail_usage(error, "--%s needs a 3D scene. Add --scene terrain, or another", spatial[index]);
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        if (rs_arguments_has(arguments, rs_channel_name(channel)) && !(channels & 1U << channel))
            return rs_fail_usage(error, "--%s does nothing in the %s. Leave it out, or choose another --scene",
                                 rs_channel_name(channel), scene->name);
    return true;
}

static bool read_arrangement(rs_view *view, const rs_arguments *arguments, rs_error *error)
{
    const char *layout = rs_arguments_text(arguments, "layout");
    const char *slice = rs_arguments_text(arguments, "slice");
    rs_arrangement *arrangement = &view->arrangement;
    arrangement->stacked = rs_arguments_has(arguments, "stack");
    if ((layout || slice || arrangement->stacked) && strcmp(view->scene->name, "topology") != 0)
        return rs_fail_usage(error, "--layout, --stack and --slice arrange the topology. Add --scene topology");
    return (!layout || rs_placing_read(&arrangement->layout, layout, error)) &&
           (!slice || rs_slice_read(&arrangement->slice, slice, error));
}

/* A chart that --scene names counts as the first --chart. */
static bool read_charts(rs_view *view, const rs_arguments *arguments, rs_error *error)
{
    const rs_scene *chart = view->scene->chart ? view->scene : NULL;
    if (chart) {
        rs_board_open(&view->board, chart);
        view->scene = &rs_scene_timeline;
    }
    for (const rs_argument *given = arguments->given.items; given < arguments->given.items + arguments->given.count;
         given++) {
        if (strcmp(given->option->name, "chart") == 0) {
            chart = rs_scene_find(given->value, error);
            if (!chart)
                return false;
            if (!chart->chart)
                return rs_fail_usage(error, "the %s is no chart. Write --scene %s", chart->name, chart->name);
            rs_board_open(&view->board, chart);
        } else if (strcmp(given->option->name, "set") == 0) {
            if (!chart)
                return rs_fail_usage(error, "--set %s is for a chart. Put --chart NAME before it", given->value);
            if (!rs_board_read(&view->board, chart, given->value, error))
                return false;
        }
    }
    return true;
}

static bool read_order(rs_staging *staging, const rs_arguments *arguments, rs_error *error)
{
    const char *key = rs_arguments_text(arguments, "sort");
    const char *pins = rs_arguments_text(arguments, "pin");
    return (!key || rs_order_read_key(&staging->wanted.order, key, &staging->bindings, error)) &&
           (!pins || rs_order_read_pins(&staging->wanted.order, pins, error));
}

bool rs_staging_read(rs_staging *staging, const rs_arguments *arguments, const rs_scene *scene, rs_error *error)
{
    const char *name = rs_arguments_text(arguments, "scene");
    rs_view *view = &staging->wanted;
    *staging = (rs_staging){.wanted = {
                                .scene = name ? rs_scene_find(name, error) : scene,
                                .theme = rs_look_theme(arguments),
                                .split = rs_arguments_has(arguments, "split"),
                                .shows_path = rs_arguments_has(arguments, "critical-path"),
                            }};
    if (!view->scene || !rs_filters_read(arguments, "filter", view->filter, error) ||
        !rs_filters_read(arguments, "highlight", view->highlight, error) || !read_charts(view, arguments, error) ||
        !check_spatial_options(arguments, view, error) || !read_arrangement(view, arguments, error) ||
        !rs_draft_prepare(&view->board, &staging->bindings, error) || !read_order(staging, arguments, error))
        return false;
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const char *metric = rs_arguments_text(arguments, rs_channel_name(channel));
        view->bound[channel] = metric ? rs_binding_create(metric, &staging->bindings, error) : NULL;
        if (metric && !view->bound[channel])
            return false;
    }
    for (const rs_argument *given = arguments->given.items; given < arguments->given.items + arguments->given.count;
         given++)
        if (strcmp(given->option->name, "camera") == 0 && !read_camera(view, given->value, error))
            return false;
    return true;
}

static bool read_selection(const rs_study *study, const char *text, rs_pick *pick, rs_error *error)
{
    char *end;
    unsigned long rank = strtoul(text, &end, 10);
    rs_moment moment;
    if (end == text || *end != '@')
        return rs_fail_usage(error, "--select takes a rank and a time, such as 3@1.5s, not '%s'", text);
    if (rank >= RS_NONE || rs_rank_set_position(&study->ranks, (uint32_t)rank) == RS_NONE)
        return rs_fail_usage(error, "--select %s: rank %lu is not among those shown", text, rank);
    *pick =
        (rs_pick){RS_PICK_CALL, (uint32_t)rank, rs_source_rank(study->source, (uint32_t)rank).first_location, RS_NONE};
    if (!rs_moment_parse(&moment, "select", end + 1, error))
        return false;
    return (rs_moment_resolve(&moment, rs_source_summary(study->source), &pick->time) &&
            pick->time >= study->window.from && pick->time <= study->window.to) ||
           rs_fail_usage(error, "--select %s lies outside what is shown, %s to %s", text,
                         rs_label_time(study->window.from).text, rs_label_time(study->window.to).text);
}

static bool read_measurement(const rs_study *study, const char *text, rs_window *measured, rs_error *error)
{
    const char *comma = strchr(text, ',');
    if (!comma)
        return rs_fail_usage(error, "--measure takes two times, such as 1.5s,1.52s, not '%s'", text);
    const rs_summary *summary = rs_source_summary(study->source);
    char *first = rs_text_new("%.*s", (int)(comma - text), text);
    rs_moment from;
    rs_moment to;
    bool read = rs_moment_parse(&from, "measure", first, error) && rs_moment_parse(&to, "measure", comma + 1, error);
    free(first);
    if (!read)
        return false;
    return (rs_moment_resolve(&from, summary, &measured->from) && rs_moment_resolve(&to, summary, &measured->to) &&
            measured->from < measured->to && measured->to <= summary->duration) ||
           rs_fail_usage(error, "--measure %s is no stretch of the trace. Give a time and a later one, up to %s", text,
                         rs_label_time(summary->duration).text);
}

static bool line_up(rs_study *study, const rs_view *view, rs_error *error)
{
    for (uint32_t place = 0; place < view->order.pin_count; place++)
        if (rs_rank_set_position(&study->ranks, view->order.pins[place]) == RS_NONE)
            return rs_fail_usage(error, "--pin: rank %u is not among those shown", view->order.pins[place]);
    rs_rank_set ranks;
    if (!rs_lineup_make(&ranks, &(rs_lineup_goal){study->source, &study->ranks, "", view->order, view->bounds}, NULL,
                        error))
        return false;
    rs_rank_set_release(&study->ranks);
    study->ranks = ranks;
    return true;
}

bool rs_staging_view(const rs_staging *staging, rs_study *study, const rs_arguments *arguments, rs_view *view,
                     rs_error *error)
{
    rs_time playhead;
    if (!rs_look_playhead(study, arguments, &playhead, error))
        return false;
    *view = staging->wanted;
    rs_view_fit(view, study->window, study->ranks.count);
    rs_view_seek(view, playhead);
    rs_filters_say_unmatched(study, view->highlight);
    const char *measurement = rs_arguments_text(arguments, "measure");
    if (measurement && !read_measurement(study, measurement, &view->measured, error))
        return false;
    const char *selection = rs_arguments_text(arguments, "select");
    return (!selection || read_selection(study, selection, &view->selection, error)) && line_up(study, view, error);
}

void rs_staging_release(rs_staging *staging)
{
    rs_arena_release(&staging->bindings);
}
