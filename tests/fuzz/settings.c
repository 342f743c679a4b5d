/* Every input is read as each kind of settings file, and as a filter. What is accepted is then used on a trace. */
#include <assert.h>
#include <unistd.h>

#include "app/cli/preferences.h"
#include "app/lessons/lesson.h"
#include "audio/sound_map.h"
#include "reduce/machines/machines.h"
#include "scenes/tour/file.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/files.h"

#define PATH "./input.ini"

enum { ROW_LIMIT = 1000, GRID_COLUMNS = 16, TOUR_SIGHTS = 5 };

static void ask(rs_query query)
{
    rs_source *source = fuzz_sound_source();
    const rs_summary *summary = rs_source_summary(source);
    rs_rank_set ranks = rs_rank_set_all(summary->rank_count);
    query.window = (rs_window){0, summary->duration};
    query.ranks = &ranks;
    query.count = query.rows = ranks.count;
    query.columns = GRID_COLUMNS;
    query.limit = ROW_LIMIT;
    rs_answer *answer = rs_source_ask(source, &query, NULL, &(rs_error){0});
    rs_answer_destroy(&answer);
}

static void read_pipeline(void)
{
    rs_error error = {0};
    rs_flow *flow = rs_flow_open(PATH, &error);
    assert(flow || *error.message);
    for (size_t node = 0; flow && node < flow->nodes.count; node++) {
        rs_query query = {.kind = RS_QUERY_PIPELINE, .pipeline = rs_flow_text_of(flow)};
        snprintf(query.output, sizeof query.output, "%s", flow->nodes.items[node].heading.name);
        if (flow->nodes.items[node].readers == 0)
            ask(query);
    }
    rs_flow_destroy(&flow);
}

static void read_filter(fuzz_input input)
{
    rs_query query = {.kind = RS_QUERY_GRID};
    char *text = rs_text_new("%.*s", (int)input.size, (const char *)input.bytes);
    char *rest = text;
    while (rest && rs_terms_add(query.filter, strsep(&rest, "\n"), &(rs_error){0}))
        fuzz_touch(rs_terms_on_a_line(query.filter).text);
    free(text);
    if (*query.filter) {
        ask(query);
        query.kind = RS_QUERY_MESSAGES;
        ask(query);
    }
}

static void read_sound_map(void)
{
    rs_error error = {0};
    const rs_sound_map *map = rs_sound_map_open(PATH, &error);
    assert(map || *error.message);
    for (size_t stream = 0; map && stream < map->stream_count; stream++)
        for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
            rs_sound_binding_apply(&map->streams[stream].bindings[parameter], 0.5);
    rs_sound_map_destroy(&map);
}

static void play_tour(const rs_settings *file)
{
    rs_source *source = fuzz_sound_source();
    const rs_summary *summary = rs_source_summary(source);
    rs_rank_set ranks = rs_rank_set_all(summary->rank_count);
    rs_arena bindings = {0};
    rs_view first = rs_view_of(&rs_scene_timeline, (rs_window){0, summary->duration}, ranks.count);
    rs_tour tour = {0};
    if (rs_tour_read(&tour, file, &(rs_tour_ground){source, &ranks, first, &bindings}, &(rs_error){0}))
        for (unsigned sight = 0; sight < TOUR_SIGHTS && tour.stops.count > 0; sight++)
            rs_tour_at(&tour, rs_tour_seconds(&tour) * sight / TOUR_SIGHTS);
    rs_tour_release(&tour);
    rs_arena_release(&bindings);
}

static void read_preferences(void)
{
    rs_preference_file file;
    rs_preference_file_read(&file, PATH, &(rs_error){0});
    rs_preference_file_release(&file);
}

static void time_traffic(rs_machine *machine)
{
    for (uint64_t bytes = 1; bytes; bytes <<= 9) {
        rs_machine_passage passage =
            machine->transfer(machine, &(rs_machine_message){0, bytes % 3, bytes, bytes < 999});
        assert(passage.released >= 0 && passage.arrived >= 0);
        for (rs_collective_kind kind = RS_COLLECTIVE_BARRIER; kind <= RS_COLLECTIVE_NEIGHBOURS; kind++) {
            rs_machine_span span = machine->collective(machine, &(rs_machine_meeting){kind, NULL, 3, bytes % 2, bytes});
            assert(span.part >= 0 && span.part <= span.whole);
        }
    }
}

static void read_machine(void)
{
    rs_error error = {0};
    rs_machine_file *file = rs_machine_file_open(PATH, &error);
    rs_machine_cast cast = {3, 3, (uint32_t[]){0, 1, 2}, (uint32_t[]){0, 0, 1}};
    rs_machine *machine = file ? rs_machine_create(file, &(rs_machine_changes){0}, &cast, &error) : NULL;
    assert(machine || *error.message);
    if (machine)
        time_traffic(machine);
    rs_machine_destroy(&machine);
    rs_machine_file_destroy(&file);
}

static void read_lesson(void)
{
    rs_error error = {0};
    static const char *const named[] = {"slow.rks", "even.rks", "solver.c", "solver.h", "solved.c"};
    for (size_t index = 0; index < RS_COUNT(named); index++)
        if (access(named[index], F_OK) != 0)
            fuzz_write(named[index], (fuzz_input){(const unsigned char *)"", 0});
    rs_lesson *lesson = rs_lesson_open(PATH, &error);
    assert(lesson || *error.message);
    rs_lesson_destroy(&lesson);
}

void fuzz_settings(fuzz_input input, const void *subject)
{
    read_filter(input);
    rs_settings file = {0};
    if (rs_settings_parse(&file, PATH, (const char *)input.bytes, input.size, &(rs_error){0})) {
        fuzz_write(PATH, input);
        read_pipeline();
        read_sound_map();
        read_preferences();
        read_machine();
        read_lesson();
        if (rs_tour_check(&file, &(rs_error){0}))
            play_tour(&file);
    }
    rs_settings_release(&file);
}
