#include "app/cli/staging.h"

#include <string.h>

#include "app/cli/filters.h"
#include "scenes/charts/draft.h"
#include "scenes/lineup.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"
#include "trace/moment.h"

const rs_option rs_staging_options[] = {
    {"scene", 0, "NAME", "timeline (the default), terrain, tunnel, topology, scatter or logical"},
    {"chart", 0, "NAME", "a chart in place of the scene, or in the window beside it, where it may be repeated"},
    {"set", 0, "OPTION=VALUE", "an option of the chart named last, such as as=table; may be repeated"},
    {"theme", 0, "dark|light", "dark by default; light suits print and projectors"},
    {"colors", 0, "WHAT=COLOUR", "other colours, such as computing=green,region:MPI_Send=sky,group:IO=pink"},
    {"hide", 0, "KINDS", "switch off some of computing, mpi, waiting, unrecorded, messages and collectives"},
    {"zoom", 0, "FROM,TO", "show this part of the time between --from and --to"},
    {"zoom-ranks", 0, "FIRST-LAST", "show these two ranks and those between them, and keep the others out of sight"},
    {"at", 0, "TIME", "put the playhead at this time"},
    {"camera", 0, "WHERE", "top, front, side, follow, ride, fly, or TURN,TILT[,ZOOM] in degrees; may be repeated"},
    {"target", 0, "X,Y,Z", "what the camera looks at; the data ends at -1 and 1"},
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
    {"select", 0, "RANK[@TIME]", "select a rank, or what it does then; a wait gets the chain back to its cause"},
    {"picked", 0, "FIGURES", "what exactly --select means, such as a message, as the window's copied command says it"},
    {0},
};

static bool read_camera(rs_view *view, const char *text, rs_error *error)
{
    return rs_camera_read(view, text) || rs_fail_usage(error, "--camera takes %s, not '%s'", RS_CAMERA_FORMS, text);
}

static bool check_spatial_options(const rs_arguments *arguments, const rs_view *view, rs_error *error)
{
    static const char *const spatial[] = {"camera", "target", "split"};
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

rs_theme rs_staging_theme(const rs_arguments *arguments, rs_theme theme, rs_dyes *dyes)
{
    const char *base = rs_arguments_text(arguments, "theme");
    base = !base && rs_arguments_has(arguments, "projector") ? "light" : base;
    const char *colors = rs_arguments_text(arguments, "colors");
    if (colors)
        rs_colors_read(&theme, dyes, colors, &(rs_error){0});
    return base ? rs_theme_with_base(theme, strcmp(base, "light") == 0 ? RS_THEME_LIGHT : RS_THEME_DARK) : theme;
}

static bool read_states(rs_view *view, const rs_arguments *arguments, rs_error *error)
{
    const char *colors = rs_arguments_text(arguments, "colors");
    const char *hidden = rs_arguments_text(arguments, "hide");
    return (!colors || rs_colors_read(&view->theme, &view->dyes, colors, error)) &&
           (!hidden || rs_hidden_read(view, hidden, error));
}

bool rs_staging_read(rs_staging *staging, const rs_arguments *arguments, const rs_scene *scene, rs_error *error)
{
    const char *name = rs_arguments_text(arguments, "scene");
    rs_view *view = &staging->wanted;
    *staging = (rs_staging){.wanted = {
                                .scene = name ? rs_scene_find(name, error) : scene,
                                .theme = rs_staging_theme(arguments, RS_THEME_DARK, &(rs_dyes){0}),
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
    const char *target = rs_arguments_text(arguments, "target");
    if (target && !rs_target_read(view, target))
        return rs_fail_usage(error, "--target takes %s, not '%s'", RS_TARGET_FORM, target);
    return read_states(view, arguments, error);
}

/* Beside a second run that starts sooner, a time may lie before the trace's first event. */
static bool read_time(const rs_study *study, const rs_view *view, const char *name, const char *text, rs_time *time,
                      rs_error *error)
{
    bool before = *text == '-' && view->bounds.from < 0;
    rs_moment moment;
    if (!rs_moment_parse(&moment, name, text + before, error))
        return false;
    if (!rs_moment_resolve(&moment, rs_source_summary(study->source), time))
        return rs_fail(error, "not every rank of %s calls %s. Give --%s a time such as 1.5s or 40%%", study->path,
                       moment.kind == RS_MOMENT_INIT ? "MPI_Init" : "MPI_Finalize", name);
    *time = before ? -*time : *time;
    return true;
}

static bool read_selection(const rs_study *study, const char *name, const char *text, rs_view *view, rs_error *error)
{
    rs_pick *pick = &view->selection;
    char *end;
    unsigned long rank = strtoul(text, &end, 10);
    if (end == text || (*end && *end != '@'))
        return rs_fail_usage(error, "--%s takes a rank, or a rank and a time such as 3@1.5s, not '%s'", name, text);
    if (rank >= RS_NONE || rs_rank_set_position(&study->ranks, (uint32_t)rank) == RS_NONE)
        return rs_fail_usage(error, "--%s %s: rank %lu is not among those shown", name, text, rank);
    if (!*end) {
        *pick = rs_pick_of_rank(study->source, (uint32_t)rank, view->window);
        return true;
    }
    *pick =
        (rs_pick){RS_PICK_CALL, (uint32_t)rank, rs_source_rank(study->source, (uint32_t)rank).first_location, RS_NONE};
    return read_time(study, view, name, end + 1, &pick->time, error) &&
           ((pick->time >= view->bounds.from && pick->time <= view->bounds.to) ||
            rs_fail_usage(error, "--%s %s lies outside what is shown, %s to %s", name, text,
                          rs_label_time(view->bounds.from).text, rs_label_time(view->bounds.to).text));
}

bool rs_staging_select(const rs_study *study, const rs_arguments *arguments, const char *select, const char *picked,
                       rs_view *view, rs_error *error)
{
    const char *selection = rs_arguments_text(arguments, select);
    const char *figures = rs_arguments_text(arguments, picked);
    if (!selection)
        return !figures || rs_fail_usage(error, "--%s adds to --%s. Give that too, or leave it out", picked, select);
    if (!read_selection(study, select, selection, view, error))
        return false;
    if (figures)
        rs_selection_refine(&view->selection, figures, &(rs_tour_ground){study->source, &study->ranks});
    return true;
}

/* Leaves *times if the option is absent. */
static bool read_times(const rs_study *study, const rs_view *view, const rs_arguments *arguments, const char *name,
                       rs_window *times, rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    if (!text)
        return true;
    const char *comma = strchr(text, ',');
    if (!comma)
        return rs_fail_usage(error, "--%s takes two times, such as 1.5s,1.52s, not '%s'", name, text);
    rs_time last = RS_MAX(rs_source_summary(study->source)->duration, view->bounds.to);
    char *first = rs_text_new("%.*s", (int)(comma - text), text);
    bool read = read_time(study, view, name, first, &times->from, error) &&
                read_time(study, view, name, comma + 1, &times->to, error);
    free(first);
    return read && ((times->from < times->to && times->to <= last) ||
                    rs_fail_usage(error, "--%s %s is no stretch of the trace. Give a time and a later one, up to %s",
                                  name, text, rs_label_time(last).text));
}

static bool read_playhead(const rs_study *study, const rs_arguments *arguments, rs_view *view, rs_error *error)
{
    const char *text = rs_arguments_text(arguments, "at");
    rs_time playhead = study->window.from;
    if (text && !read_time(study, view, "at", text, &playhead, error))
        return false;
    if (playhead < view->bounds.from || playhead > view->bounds.to)
        return rs_fail_usage(error, "--at %s lies outside what is shown, %s to %s. Move it, or --from and --to", text,
                             rs_label_time(view->bounds.from).text, rs_label_time(view->bounds.to).text);
    rs_view_seek(view, playhead);
    return true;
}

bool rs_staging_sight(const rs_study *study, const rs_arguments *arguments, rs_view *view, rs_error *error)
{
    rs_window zoom = view->bounds;
    rs_window measured = view->measured;
    if (!read_playhead(study, arguments, view, error) || !read_times(study, view, arguments, "zoom", &zoom, error) ||
        !read_times(study, view, arguments, "measure", &measured, error))
        return false;
    if (zoom.from < view->bounds.from || zoom.to > view->bounds.to)
        return rs_fail_usage(error, "--zoom %s reaches outside what is shown, %s to %s. Move it, or --from and --to",
                             rs_arguments_text(arguments, "zoom"), rs_label_time(view->bounds.from).text,
                             rs_label_time(view->bounds.to).text);
    view->measured = measured;
    rs_view_show_window(view, zoom);
    const char *ranks = rs_arguments_text(arguments, "zoom-ranks");
    if (ranks && !rs_shown_ranks_read(view, &study->ranks, ranks))
        return rs_fail_usage(error, "--zoom-ranks takes one stretch of ranks, such as 16-47, not '%s'", ranks);
    return rs_staging_select(study, arguments, "select", "picked", view, error);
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
    *view = staging->wanted;
    rs_view_fit(view, study->window, study->ranks.count);
    static const rs_binding work = {"computing", {RS_METRIC_CELLS, "computing"}};
    bool has_waiting = rs_study_has_mpi(study) && !rs_source_summary(study->source)->facts.by_thread;
    if (!has_waiting && !view->bound[RS_CHANNEL_HEIGHT])
        view->bound[RS_CHANNEL_HEIGHT] = &work;
    rs_filters_say_unmatched(study, view->highlight);
    /* Those of the settings are for any trace. */
    rs_dyes named = {0};
    rs_staging_theme(arguments, view->theme, &named);
    for (uint32_t index = 0; index < named.count; index++)
        rs_filters_say_unmatched(study, named.items[index].term);
    return line_up(study, view, error) && (staging->paired || rs_staging_sight(study, arguments, view, error));
}

void rs_staging_release(rs_staging *staging)
{
    rs_arena_release(&staging->bindings);
}
