#include "audio/maps/supply.h"

#include <string.h>

#include "base/map.h"
#include "reduce/query/asker.h"

/* How many columns of the feed's grids make one. */
enum { FINE_STRIDE = 1, COARSE_STRIDE = 4, MESSAGE_STRIDE = 2 };
enum { MESSAGE_ROWS = 8, MESSAGES_A_COLUMN = 16, STRAY_LIMIT = 32 };

/* A smoothing this long spans several coarse columns. */
static const double COARSE_SMOOTHING_S = 0.2;

struct rs_supply {
    rs_source *source;
    rs_asker *asker;
    rs_sound_map map;
    bool used[RS_MEASURE_LIMIT];
    bool needs_messages;
    bool needs_strays;
    rs_supplies supplies;
};

rs_supply *rs_supply_create(rs_source *source, const rs_rank_set *ranks, rs_sound_choice choice, bool blocking)
{
    rs_supply wanted = {.source = source, .map = rs_sound_chosen(choice), .supplies = {source, ranks}};
    for (size_t index = 0; index < wanted.map.stream_count; index++) {
        wanted.needs_messages |= wanted.map.streams[index].cast == RS_CAST_MESSAGES;
        wanted.needs_strays |= wanted.map.streams[index].cast == RS_CAST_LOST;
    }
    if (wanted.map.gauge_count == 0 && !wanted.needs_messages && !wanted.needs_strays)
        return NULL;
    rs_supply *supply = RS_NEW(rs_supply, 1);
    *supply = wanted;
    rs_sound_map_mark_used(&supply->map, supply->used);
    supply->asker = rs_asker_create(&(rs_asker_parameters){.source = source, .blocking = blocking});
    return supply;
}

void rs_supply_destroy(rs_supply **supply)
{
    if (!*supply)
        return;
    rs_asker_destroy(&(*supply)->asker);
    free(*supply);
    *supply = NULL;
}

/* Grids of one length do not overlap, and the first has the length that suits the speed. */
static rs_stretches ask_along(rs_supply *supply, const rs_excerpt *excerpt, size_t subject, rs_query query)
{
    rs_stretches stretches = {0};
    for (size_t index = 0; index < excerpt->count; index++) {
        query.window = excerpt->grids[index]->query.window;
        if (rs_window_length(query.window) != rs_window_length(excerpt->grids[0]->query.window))
            continue;
        memcpy(query.filter, excerpt->grids[index]->query.filter, sizeof query.filter);
        uint64_t slot = rs_hash_mix(rs_hash_mix(subject, (uint64_t)query.window.from), (uint64_t)query.window.to);
        const rs_answer *answer = rs_asker_get(supply->asker, "stretch", (uint32_t)slot, &query);
        if (answer)
            stretches.items[stretches.count++] = answer;
    }
    return stretches;
}

static uint32_t columns_of(const rs_excerpt *excerpt, uint32_t stride)
{
    return excerpt->count > 0 ? excerpt->grids[0]->query.columns / stride : 1;
}

static rs_query metric_query(const rs_gauge *gauge, const rs_excerpt *excerpt, const rs_rank_set *ranks)
{
    uint32_t count = gauge->ranks == RS_ACROSS_EACH ? RS_MIN(ranks->count, RS_SOLOIST_LIMIT) : ranks->count;
    rs_query query = {
        .kind = RS_QUERY_METRIC,
        .ranks = ranks,
        .count = count,
        .columns = columns_of(excerpt, gauge->smoothing_s >= COARSE_SMOOTHING_S ? COARSE_STRIDE : FINE_STRIDE),
        .metric = gauge->metric,
    };
    rs_query_align_rows(&query, RS_GAUGE_ROW_LIMIT);
    return query;
}

static void ask_for_notes(rs_supply *supply, const rs_excerpt *excerpt)
{
    rs_supplies *supplies = &supply->supplies;
    rs_query query = {.ranks = supplies->ranks, .count = supplies->ranks->count};
    if (supply->needs_strays && !excerpt->growing) {
        query.kind = RS_QUERY_STRAYS;
        query.window.to = rs_source_summary(supplies->source)->duration + 1;
        query.limit = STRAY_LIMIT;
        supplies->strays = rs_asker_get(supply->asker, "strays", 0, &query);
    }
    if (supply->needs_messages) {
        query.kind = RS_QUERY_CHORDS;
        query.ranks_a_row = (query.count + MESSAGE_ROWS - 1) / MESSAGE_ROWS;
        query.columns = columns_of(excerpt, MESSAGE_STRIDE);
        query.limit = query.columns * MESSAGES_A_COLUMN;
        supplies->messages = ask_along(supply, excerpt, RS_GAUGE_LIMIT, query);
    }
}

bool rs_supply_read(rs_supply *supply, rs_excerpt *excerpt, rs_error *error)
{
    if (!supply)
        return true;
    rs_asker_begin_frame(supply->asker);
    for (size_t index = 0; index < supply->map.gauge_count; index++) {
        const rs_gauge *gauge = &supply->map.gauges[index];
        if (gauge->kind == RS_GAUGE_METRIC && supply->used[RS_HEARD_METRIC_COUNT + index])
            supply->supplies.metrics[index] =
                ask_along(supply, excerpt, index, metric_query(gauge, excerpt, supply->supplies.ranks));
    }
    ask_for_notes(supply, excerpt);
    excerpt->supplies = &supply->supplies;
    const rs_error *failure = rs_asker_error(supply->asker);
    if (!failure)
        return true;
    *error = *failure;
    if (!rs_supply_check((rs_sound_choice){&supply->map}, supply->source, error))
        return false;
    return rs_error_locate(error, (rs_file_line){supply->map.name});
}

bool rs_supply_settled(const rs_supply *supply)
{
    return !supply || rs_asker_settled(supply->asker);
}

bool rs_supply_check(rs_sound_choice choice, rs_source *source, rs_error *error)
{
    rs_sound_map map = rs_sound_chosen(choice);
    rs_rank_set ranks = rs_rank_set_all(rs_source_summary(source)->rank_count);
    for (const rs_gauge *gauge = map.gauges; gauge < map.gauges + map.gauge_count; gauge++) {
        if (gauge->kind != RS_GAUGE_METRIC || gauge->metric.kind != RS_METRIC_COUNTER)
            continue;
        rs_query query = {RS_QUERY_METRIC,        {0, 1}, &ranks, .count = 1, .rows = 1, .columns = 1,
                          .metric = gauge->metric};
        rs_answer *answer = rs_source_ask(source, &query, NULL, error);
        if (!answer)
            return rs_error_locate(error, gauge->place);
        rs_answer_destroy(&answer);
    }
    return true;
}
