#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "scenes/tour/file.h"
#include "scenes/tour/travel.h"
#include "tests/scenes/fixture.h"

static fixture run;
static rs_arena bindings;
static rs_tour tour;
static rs_error error;

static void open_run(void)
{
    fixture_open(&run, &rs_scene_timeline, "16 40 slow=5:80");
}

static void close_run(void)
{
    fixture_close(&run);
    rs_tour_release(&tour);
    rs_arena_release(&bindings);
}

TestSuite(tours, .init = open_run, .fini = close_run);

static rs_tour_ground ground(void)
{
    return (rs_tour_ground){run.source, &run.ranks, run.view, &bindings};
}

static const rs_stop *read_text(const char *text)
{
    rs_settings file = {0};
    rs_tour_ground trace = ground();
    rs_tour_release(&tour);
    bool read = rs_settings_parse(&file, "my.ini", text, strlen(text), &error) && rs_tour_check(&file, &error) &&
                rs_tour_read(&tour, &file, &trace, &error);
    rs_settings_release(&file);
    return read ? tour.stops.items : NULL;
}

static const rs_stop *read_sample(void)
{
    rs_settings file = {0};
    cr_assert(rs_settings_read(&file, RS_TESTS_FOLDER "/scenes/tour-1.ini", &error), "%s", error.message);
    const rs_stop *stops = read_text(file.text);
    rs_settings_release(&file);
    cr_assert(stops, "%s", error.message);
    return stops;
}

static char *written(const rs_view *view, const char *caption)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    rs_tour_ground trace = ground();
    rs_stop_write(stream, &(rs_stop){*view, "", caption}, &trace);
    fclose(stream);
    return text;
}

static const rs_stop *read_back(const rs_view *view, const char *caption)
{
    char *text = written(view, caption);
    const rs_stop *stop = read_text(text);
    cr_assert(stop, "%s\n%s", error.message, text);
    free(text);
    return stop;
}

Test(tours, version_1_stays_readable)
{
    const rs_stop *stops = read_sample();
    cr_assert_eq(tour.stops.count, 3);
    cr_assert_str_eq(stops[0].caption, "The ridge is rank 5; everyone else waits for it.");
    cr_assert_str_eq(stops[1].view.bound[RS_CHANNEL_HEIGHT]->name, "waiting");
    cr_assert_eq(stops[1].view.window.from, llround(0.4 * (double)rs_source_summary(run.source)->duration));
    cr_assert(stops[1].view.first_shown == 2 && stops[1].view.count_shown == 8 && stops[1].view.shows_path);
    cr_assert_str_eq(stops[2].caption, "Rank 6 waits here, in every iteration.");
    cr_assert_eq(stops[2].view.window.to, 2450 * RS_MICROSECOND);
    cr_assert(stops[2].view.selection.rank == 6 && rs_view_expanded(&stops[2].view, 5));
    cr_assert_eq(stops[2].view.hidden, 1U << RS_STATE_MPI | 1U << RS_STATE_UNRECORDED);
    cr_assert_float_eq(rs_tour_seconds(&tour), 7.5, 1e-9);
}

Test(tours, a_state_reads_back_the_same)
{
    rs_view view = rs_view_of(&rs_scene_terrain, run.view.bounds, 16);
    rs_view_show_window(&view, (rs_window){1000001, 2345678});
    rs_view_show_positions(&view, (rs_positions){3, 7});
    rs_view_toggle_expanded(&view, 9);
    rs_view_toggle_expanded(&view, 4);
    view.playback = (rs_playback){1100003, 1.0 / 3, .backward = true, .playing = true, .loop = true};
    view.hidden = 1U << RS_STATE_COMPUTING | 1U << RS_STATE_WAITING;
    view.bound[RS_CHANNEL_COLOR] = rs_binding_create("mpi", &bindings, &error);
    view.split = view.shows_path = true;
    view.arrangement = (rs_arrangement){RS_PLACINGS - 1, true, {RS_SLICE_Y, false, -2}};
    for (rs_camera_mode mode = 0; mode < RS_CAMERA_MODES; mode++) {
        rs_view_set_camera_mode(&view, mode);
        rs_view_move_camera(&view, (rs_camera){0.3F, -0.4F, 0.25F, {0.5F, 0.1F, -0.7F}}, false);
        rs_view back = read_back(&view, "")->view;
        rs_camera camera = back.camera;
        cr_assert_eq(rs_view_camera_mode(&back), mode);
        cr_assert_lt(fabsf(camera.turn - view.camera.turn) + fabsf(camera.tilt - view.camera.tilt) +
                         fabsf(camera.closeness - view.camera.closeness) +
                         fabsf(camera.target.z - view.camera.target.z),
                     1e-3);
        back.camera_goal = view.camera_goal;
        cr_assert_not(rs_view_differs(&back, &view));
        cr_assert(back.playback.playhead == 1100003 && back.playback.speed == 1.0 / 3);
        cr_assert(back.playback.playing && back.playback.backward && back.playback.loop);
    }
}

Test(tours, an_analysis_reads_back_the_same)
{
    rs_view view = run.view;
    const rs_scene *flame = rs_scene_find("flame", &error);
    rs_board_open(&view.board, flame);
    rs_board_open(&view.board, rs_charts[0]);
    view.measured = (rs_window){1000001, 2345678};
    cr_assert(rs_board_set(&view.board, flame, "frame", "main/a ; \"b\" # 'c' \xff\\") &&
              rs_board_set(&view.board, rs_charts[0], "as", "table") &&
              rs_terms_add(view.filter, "region=%41 ; x", &error) && rs_terms_add(view.filter, "tag=7", &error) &&
              rs_terms_add(view.highlight, "duration>=50us", &error) &&
              rs_order_read_key(&view.order, "-waiting@1ms..2ms", &bindings, &error) &&
              rs_order_read_pins(&view.order, "9,2", &error));
    cr_assert_not(rs_view_differs(&read_back(&view, "")->view, &view));
    view.selection = (rs_pick){RS_PICK_FIGURE, RS_NONE};
    cr_assert_eq(read_back(&view, "")->view.selection.kind, RS_PICK_NOTHING);
}

Test(tours, the_first_filter_and_order_hold_unless_a_stop_has_cleared_them)
{
    rs_view cleared = run.view;
    cr_assert(rs_terms_add(run.view.filter, "tag=7", &error) && rs_order_read_pins(&run.view.order, "3", &error));
    run.view.order.key = RS_ORDER_NODE;
    rs_view silent = read_text("[stop]")->view;
    cr_assert(strcmp(silent.filter, run.view.filter) == 0 && rs_order_equal(&silent.order, &run.view.order));
    cr_assert_not(rs_view_differs(&read_back(&cleared, "")->view, &cleared));
}

Test(tours, whatever_is_picked_reads_back_with_its_figures)
{
    unsigned kinds = 1U << RS_PICK_NOTHING;
    for (int zoom = 0; zoom < 2; zoom++, rs_view_zoom_time(&run.view, 30, 0.5), fixture_build(&run)) {
        for (int step = 0; step < 600; step++) {
            rs_view view = run.view;
            view.selection = rs_stage_pick(run.stage, (float)(step * 37 % 1280), (float)(step * 53 % 720));
            if (kinds & 1U << view.selection.kind)
                continue;
            kinds |= 1U << view.selection.kind;
            const rs_view *back = &read_back(&view, "")->view;
            cr_assert_not(rs_view_differs(back, &view), "kind %d", view.selection.kind);
            rs_description before = fixture_describe(&run, view.selection);
            rs_description after = fixture_describe(&run, back->selection);
            cr_assert_str_eq(before.title, after.title);
            for (size_t fact = 0; fact < after.fact_count; fact++)
                cr_assert_str_eq(before.facts[fact].value, after.facts[fact].value);
        }
    }
    unsigned needed = 1U << RS_PICK_RANK | 1U << RS_PICK_CALL | 1U << RS_PICK_MESSAGE;
    cr_assert_eq(kinds & needed, needed);
}

Test(tours, any_caption_reads_back)
{
    const char *const captions[] = {"a ; b # c", "\"quoted\"", "'tis", "ends in \\", " spaced ", "[stop]", "größer %s"};
    for (size_t index = 0; index < RS_COUNT(captions); index++)
        cr_assert_str_eq(read_back(&run.view, captions[index])->caption, captions[index]);
}

Test(tours, a_tour_of_another_trace_is_brought_within_this_one)
{
    const rs_stop *stops =
        read_text("[stop]\nfrom = 90s\nto = 90.001s\nat = 95s\nranks = 12-999\nselect = 500\n"
                  "expand = 15-4000\nheight = counter:none\n"
                  "[stop]\nranks = 100-200\nselect = 3@2ms\npicked = message trace:1-2-3 sender:99\n");
    cr_assert(stops, "%s", error.message);
    const rs_view *view = &stops[0].view;
    cr_assert(view->window.to == view->bounds.to && view->window.to - view->window.from == RS_MILLISECOND);
    cr_assert(view->playback.playhead == view->bounds.to && view->first_shown == 12 && view->count_shown == 4);
    cr_assert(view->selection.kind == RS_PICK_NOTHING && view->expanded.count == 1 && !view->bound[RS_CHANNEL_HEIGHT]);
    cr_assert(stops[1].view.count_shown == 16 && stops[1].view.selection.kind == RS_PICK_CALL);
}

Test(tours, ranks_are_ranks_and_not_positions)
{
    cr_assert(rs_rank_set_parse(&run.ranks, "0-15:2", 16, &error));
    const rs_view *view = &read_text("[stop]\nranks = 3-8\nselect = 5\n")->view;
    cr_assert(view->first_shown == 2 && view->count_shown == 3 && view->selection.kind == RS_PICK_NOTHING);
    rs_rank_set_release(&run.ranks);
}

Test(tours, mistakes_name_file_line_and_remedy)
{
    const char *const cases[][2] = {
        {"[stop]\ncapton = a", "my.ini:2: [stop] has no key 'capton'. Did you mean 'caption'?"},
        {"[stop]\n\nscene = terain", "my.ini:3: there is no scene 'terain'. Did you mean 'terrain'?"},
        {"[stop]\ncamera = folow", "Did you mean 'follow'?"},
        {"[stop]\nhide = wating", "Did you mean 'waiting'?"},
        {"[stop]\nfrom = 1,5s", "my.ini:2: 'from' takes a time such as 1.5s"},
        {"[stop]\nfrom = 2s\nto = 1s", "my.ini:3: 'to' is 1s, which is not after"},
        {"[stop]\nheight = nothing", "my.ini:2: there is no metric"},
        {"[stop]\nselect = 3 at 2s", "my.ini:2: 'select' takes"},
        {"[stop]\nfilter = regoin=a", "my.ini:2: "},
        {"[stop]\nchart = matrx", "my.ini:2: there is no chart 'matrx'. Did you mean 'matrix'?"},
        {"[stop]\nset = as=table", "my.ini:2: 'set' is for a chart"},
        {"[stop]\nmeasure = 1s", "my.ini:2: 'measure' takes two times"},
        {"[Intro]", "my.ini:1: a tour has no [Intro]"},
        {"version = 2\n[other]", "Use a newer Rankscape"},
        {"", "my.ini has no stops"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        cr_assert_null(read_text(cases[index][0]));
        cr_assert(strstr(error.message, cases[index][1]), "%s", error.message);
    }
}

Test(tours, a_tour_never_jumps_in_plain_sight)
{
    read_sample();
    rs_tour_sight before = rs_tour_at(&tour, 0);
    for (int frame = 1; frame <= 800; frame++) {
        rs_tour_sight sight = rs_tour_at(&tour, frame / 100.0);
        double width = (double)(sight.view.window.to - sight.view.window.from);
        cr_assert_lt(fabs(log(width / (double)(before.view.window.to - before.view.window.from))), 0.1);
        cr_assert_lt(fabs((double)(sight.view.window.from - before.view.window.from)), 0.1 * width);
        if (sight.view.scene == before.view.scene)
            cr_assert_lt(fabsf(sight.view.camera.tilt - before.view.camera.tilt), 0.05);
        else
            cr_assert_gt(sight.narration.veil, 0.98);
        cr_assert(sight.narration.text == before.narration.text || sight.narration.opacity < 0.02);
        cr_assert(sight.view.playback.playing == (frame < 200), "frame %d", frame);
        before = sight;
    }
    cr_assert(before.stop == 2 && before.narration.progress == 1);
}

Test(tours, a_stay_plays_its_window_once_and_drifts)
{
    const rs_view *first = &read_sample()->view;
    rs_view middle = rs_tour_at(&tour, 1).view;
    cr_assert_leq(llabs(middle.playback.playhead - rs_window_edge(first->window, 1, 2)), 1);
    cr_assert_neq(middle.camera.turn, first->camera.turn);
    rs_view still = rs_tour_at(&tour, 7).view;
    cr_assert_not(rs_view_differs(&still, &tour.stops.items[2].view));
}

Test(tours, travel_between_far_microseconds_of_a_day_widens_and_arrives)
{
    rs_view from = rs_view_of(&rs_scene_timeline, (rs_window){0, 86400 * RS_SECOND}, 65536);
    rs_view to = from;
    rs_view_show_window(&from, (rs_window){RS_SECOND, RS_SECOND + 1000});
    rs_view_show_window(&to, (rs_window){80000 * RS_SECOND, 80000 * RS_SECOND + 1000});
    rs_window middle = rs_travel_at(&from, &to, 0.5).window;
    cr_assert_gt(middle.to - middle.from, 40000 * RS_SECOND);
    cr_assert_leq(llabs(rs_travel_at(&from, &to, 0.9999).window.from - to.window.from), 10);
}

Test(tours, a_long_caption_fits_its_band)
{
    char text[400] = "";
    while (strlen(text) < 380)
        strncat(text, "word ", sizeof text - strlen(text) - 1);
    strncat(text, "end.", sizeof text - strlen(text) - 1);
    run.frame.narration = (rs_narration){"Title", text, .opacity = 1};
    fixture_build(&run);
    const rs_text *title = fixture_text(&run, "narration", "Title");
    const rs_text *last = fixture_text(&run, "narration", "end.");
    cr_assert(title && last);
    cr_assert(title->anchor.y > 720 - rs_narration_band(720, 1) && last->anchor.y + last->style.size / 2 < 720);
    cr_assert_eq(rs_stage_pick(run.stage, 640, title->anchor.y).kind, RS_PICK_NOTHING);
}
