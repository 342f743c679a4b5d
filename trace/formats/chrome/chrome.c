/* Chrome's trace events, as PyTorch, Horovod, rocprof and many others write them. A folder of files is one run. */
#include <math.h>

#include "base/text.h"
#include "trace/facts.h"
#include "trace/formats/chrome/collectives.h"
#include "trace/formats/formats.h"
#include "trace/import/halves.h"
#include "trace/mpi/functions.h"

/* Processes whose ids are words follow the numbered ones, as files without a rank follow those with one. */
#define FIRST_UNNUMBERED (UINT64_C(1) << 40)

typedef struct track {
    uint64_t process; /* a hash of its pid */
    const char *thread;
} track;

/* For one file. */
typedef struct reader {
    rs_import *import;
    uint32_t first_lane;
    RS_ARRAY(track) tracks; /* for each of its lanes */
    rs_map process_names;   /* const char * */
    rs_map process_labels;
    rs_halves flows;
    rs_halves spans; /* asynchronous slices */
    rs_time base;
    uint64_t rank;
    bool one_process; /* its pids are devices, libraries or tensors */
    bool ours;
    bool has_threads;
} reader;

static bool recognise(const rs_format_sample *file)
{
    static const char *const signs[] = {"\"traceEvents\"", "\"ph\"", "\"deviceProperties\"", "\"otherData\""};
    const char *text = rs_sample_text(file);
    for (size_t index = 0; index < RS_COUNT(signs) && (*text == '{' || *text == '['); index++)
        if (strstr(text, signs[index]))
            return true;
    return false;
}

static const char *keep(const reader *self, const char *text)
{
    return rs_arena_text(&self->import->texts, text, strnlen(text, RS_MARKER_NAME_LIMIT));
}

static uint64_t order_of(const char *id)
{
    int64_t number;
    const char *rest = id;
    bool numbered = rs_scan_integer(&rest, &number) && !*rest && number >= 0 && (uint64_t)number < FIRST_UNNUMBERED;
    return numbered ? (uint64_t)number : rs_hash_text(0, id) | FIRST_UNNUMBERED;
}

static uint32_t lane_named(reader *self, const char *process, const char *thread)
{
    rs_import *import = self->import;
    uint64_t identity = rs_hash_text(rs_hash_mix(0, import->file_number), process);
    uint32_t number = rs_import_lane(import, identity, rs_hash_text(0, thread));
    if (number < self->first_lane + self->tracks.count)
        return RS_MAX(number, self->first_lane);
    rs_lane *lane = rs_import_lane_at(import, number);
    lane->process = order_of(process);
    lane->order = order_of(thread);
    lane->main = strcmp(process, thread) == 0;
    RS_ARRAY_PUSH(self->tracks, (track){identity, keep(self, thread)});
    return number;
}

static uint32_t lane_of(reader *self, const rs_chrome_event *event)
{
    return lane_named(self, rs_chrome_get(event, RS_CHROME_PROCESS), rs_chrome_get(event, RS_CHROME_THREAD));
}

static rs_time time_of(const rs_chrome_event *event, rs_chrome_key key)
{
    return rs_scan_time(rs_chrome_get(event, key), event->texts[key].count, RS_MICROSECOND);
}

static int64_t number_of(const rs_chrome_event *event, rs_chrome_key key)
{
    int64_t number;
    return rs_scan_integer(&(const char *){rs_chrome_get(event, key)}, &number) ? number : -1;
}

static uint32_t region_of(const reader *self, const rs_chrome_event *event)
{
    const char *category = rs_chrome_get(event, RS_CHROME_CATEGORY);
    rs_region_definition region = {rs_chrome_get(event, RS_CHROME_NAME), *category ? category : "user"};
    if (rs_is_nccl_kernel(region.name))
        region = (rs_region_definition){region.name, "NCCL", RS_ACTIVITY_MPI};
    else if (self->ours)
        region.activity = rs_activity_of_category(category, &region.group);
    return rs_import_region(self->import, region);
}

static void take_metadata(reader *self, const rs_chrome_event *event)
{
    const char *what = rs_chrome_get(event, RS_CHROME_NAME);
    const char *label = rs_chrome_get(event, RS_CHROME_LABEL);
    uint64_t process = rs_hash_text(rs_hash_mix(0, self->import->file_number), rs_chrome_get(event, RS_CHROME_PROCESS));
    if (strcmp(what, "thread_name") == 0) {
        uint32_t lane = lane_of(self, event);
        rs_import_lane_at(self->import, lane)->name = keep(self, label);
        if (self->ours)
            rs_import_keep_lane(self->import, lane);
    } else if (strcmp(what, "process_name") == 0) {
        *(const char **)rs_map_insert(&self->process_names, process) = keep(self, label);
        /* rocprof has a pid for each of its interfaces. */
        self->one_process |= strncmp(label, "CPU H", strlen("CPU H")) == 0 && strstr(label, " API");
    } else if (strcmp(what, "process_labels") == 0) {
        *(const char **)rs_map_insert(&self->process_labels, process) = keep(self, label);
    }
}

static void take_counters(reader *self, const rs_chrome_event *event, rs_time time)
{
    const char *name = rs_chrome_get(event, RS_CHROME_NAME);
    const char *id = rs_chrome_get(event, RS_CHROME_ID);
    uint32_t lane = lane_of(self, event);
    const char *end = event->numbers.count ? event->numbers.items + event->numbers.count : event->numbers.items;
    for (const char *key = event->numbers.items; key < end;) {
        const char *value = key + strlen(key) + 1;
        bool accumulates = self->ours && strcmp(key, "total") == 0;
        char *title = strcmp(key, "value") == 0 || strcmp(key, name) == 0 || accumulates
                          ? rs_text_new("%s", name)
                          : rs_text_new("%s %s", name, key);
        rs_counter_definition counter = {title, "", accumulates ? RS_COUNTER_TOTAL : RS_COUNTER_LEVEL,
                                         accumulates ? RS_TIMING_POINT : RS_TIMING_UNTIL_NEXT};
        rs_import_counter(self->import, lane, time, rs_definitions_counter(self->import->definitions, counter),
                          rs_scan_real(value), rs_hash_text(0, id));
        free(title);
        key = value + strlen(value) + 1;
    }
}

static void take_flow(reader *self, const rs_chrome_event *event, rs_time time, char phase)
{
    uint64_t key =
        rs_hash_text(rs_hash_text(0, rs_chrome_get(event, RS_CHROME_CATEGORY)), rs_chrome_get(event, RS_CHROME_ID));
    rs_half half = {key,
                    time + (self->ours && time < INT64_MAX && number_of(event, RS_CHROME_EARLY) == 1),
                    phase != 's',
                    lane_of(self, event),
                    {number_of(event, RS_CHROME_BYTES), number_of(event, RS_CHROME_TAG)}};
    rs_halves_add(&self->flows, half);
    half.is_end = false;
    if (phase == 't')
        rs_halves_add(&self->flows, half);
}

static void take_span(reader *self, const rs_chrome_event *event, rs_time time, bool is_end)
{
    const char *category = rs_chrome_get(event, RS_CHROME_CATEGORY);
    char *thread = rs_text_new("async %.60s", category);
    uint32_t lane = lane_named(self, rs_chrome_get(event, RS_CHROME_PROCESS), thread);
    free(thread);
    rs_halves_add(&self->spans, (rs_half){rs_hash_text(rs_hash_mix(0, lane), rs_chrome_get(event, RS_CHROME_ID)),
                                          time,
                                          is_end,
                                          lane,
                                          {is_end ? 0 : region_of(self, event)}});
}

static void take_slice(reader *self, const rs_chrome_event *event, rs_time time, char phase)
{
    rs_import *import = self->import;
    uint32_t lane = lane_of(self, event);
    uint32_t region = region_of(self, event);
    rs_time length = event->texts[RS_CHROME_DURATION].count ? time_of(event, RS_CHROME_DURATION) : 0;
    rs_time end;
    if (phase == 'B')
        rs_import_push(import, lane, time, region);
    else if (length == RS_NO_TIME || __builtin_add_overflow(time, length, &end))
        rs_import_count(import, RS_PROBLEM_UNREADABLE_RECORDS);
    else if (length < 0) /* how Perfetto writes one that never ended */
        rs_import_enter(import, lane, time, region);
    else
        rs_import_visit(import, lane, (rs_window){time, end}, region,
                        self->ours ? (uint64_t)RS_MAX(number_of(event, RS_CHROME_CALLS), 1) - 1 : 0);
    rs_chrome_take_collective(import, event, lane, time, region);
}

static void take_event(void *context, const rs_chrome_event *event)
{
    reader *self = context;
    char phase = *rs_chrome_get(event, RS_CHROME_PHASE);
    if (phase == 'M')
        take_metadata(self, event);
    if (!phase || !strchr("XBEiInCstfbeSF", phase))
        return;
    rs_time time = time_of(event, RS_CHROME_TIME);
    self->has_threads |= event->texts[RS_CHROME_THREAD].count > 0;
    if (time == RS_NO_TIME)
        rs_import_count(self->import, RS_PROBLEM_UNREADABLE_RECORDS);
    else if (phase == 'X' || phase == 'B')
        take_slice(self, event, time, phase);
    else if (phase == 'E')
        rs_import_pop(self->import, lane_of(self, event), time, false);
    else if (phase == 'C')
        take_counters(self, event, time);
    else if (strchr("stf", phase))
        take_flow(self, event, time, phase);
    else if (strchr("beSF", phase))
        take_span(self, event, time, phase == 'e' || phase == 'F');
    else if (self->ours && !*rs_chrome_get(event, RS_CHROME_NAME))
        rs_import_moment(self->import, lane_of(self, event), time);
    else
        rs_import_marker(self->import, lane_of(self, event), time, rs_chrome_get(event, RS_CHROME_NAME),
                         *rs_chrome_get(event, RS_CHROME_SCOPE) == 'g');
}

static void take_fact(void *context, const char *outer, const char *inner, const char *value)
{
    reader *self = context;
    bool distributed = strcmp(outer, "distributedInfo") == 0;
    self->one_process |= distributed || strcmp(outer, "schemaVersion") == 0;
    if (distributed && strcmp(inner, "rank") == 0)
        self->rank = order_of(value);
    if (strcmp(outer, "baseTimeNanoseconds") == 0 && rs_scan_time(value, strlen(value), 1) != RS_NO_TIME)
        self->base = rs_scan_time(value, strlen(value), 1);
    if (strcmp(outer, "otherData") == 0 && strcmp(inner, "rankscape") == 0) {
        self->ours = self->import->keeps_idle_ranks = true;
        self->import->visits_in_turn = self->import->states_collectives = true;
        rs_facts_read(&self->import->definitions->facts, value);
    }
}

/* A flow within a process leads from a launch to its kernel, and is no message. */
static void join_flow(void *context, const rs_half *start, const rs_half *end)
{
    const reader *self = context;
    rs_import *import = self->import;
    if (start && end &&
        (self->ours ||
         rs_import_lane_at(import, start->lane)->process != rs_import_lane_at(import, end->lane)->process))
        rs_import_message(import, start->lane, (rs_window){start->time, end->time}, RS_NO_TIME,
                          (rs_transfer){end->lane, (int32_t)start->details[1], start->details[0]});
}

static void join_span(void *context, const rs_half *start, const rs_half *end)
{
    rs_import *import = context;
    if (!start)
        rs_import_count(import, RS_PROBLEM_STRAY_LEAVES);
    else if (end)
        rs_import_visit(import, start->lane, (rs_window){start->time, end->time}, (uint32_t)start->details[0], 0);
    else
        rs_import_enter(import, start->lane, start->time, (uint32_t)start->details[0]);
}

static const char *name_in(const rs_map *names, uint64_t process)
{
    const char *const *name = rs_map_find(names, process);
    return name ? *name : NULL;
}

/* Where one rank has the lanes of several pids, each says whose it is. */
static void settle_lanes(reader *self)
{
    rs_import *import = self->import;
    bool joined = self->one_process || !self->has_threads || import->file_count > 1;
    for (size_t index = 0; index < self->tracks.count; index++) {
        const track *own = &self->tracks.items[index];
        rs_lane *lane = rs_import_lane_at(import, self->first_lane + (uint32_t)index);
        const char *label = name_in(&self->process_labels, own->process);
        const char *owner = label ? label : name_in(&self->process_names, own->process);
        if (!lane->name && *own->thread)
            lane->name =
                rs_is_digit(*own->thread) ? rs_arena_format(&import->texts, "thread %s", own->thread) : own->thread;
        lane->node = self->ours ? label : NULL;
        if (!joined)
            continue;
        if (owner)
            lane->name = lane->name ? rs_arena_format(&import->texts, "%s: %s", owner, lane->name) : owner;
        lane->order = RS_MIN(lane->process, UINT32_MAX) << 32 | RS_MIN(lane->order, UINT32_MAX);
        lane->process = self->rank;
    }
}

/* Each file's times count from its own first, and are shifted onto those of the first file. */
static void align(reader *self)
{
    rs_import *import = self->import;
    rs_time_sum start = (rs_time_sum)self->base + import->origin;
    if (!import->has_origin)
        return;
    import->epoch = import->has_epoch ? import->epoch : start;
    import->has_epoch = true;
    rs_time_sum shift = start - import->epoch;
    /* Years apart, they are on different clocks, and each begins at 0. */
    for (size_t lane = self->first_lane; lane < import->lanes.count; lane++)
        import->lanes.items[lane].shift = shift > -RS_TIME_LIMIT / 8 && shift < RS_TIME_LIMIT / 8 ? (rs_time)shift : 0;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    reader self = {import,
                   (uint32_t)import->lanes.count,
                   .process_names = RS_MAP_OF(const char *),
                   .process_labels = RS_MAP_OF(const char *),
                   .flows = {import},
                   .spans = {import},
                   .rank = FIRST_UNNUMBERED + import->file_number};
    import->has_origin = false;
    bool parsed = rs_chrome_parse(import, path, &(rs_chrome_listener){take_event, take_fact, &self}, error);
    settle_lanes(&self);
    bool between_ranks = parsed && (self.ours || (!self.one_process && import->file_count == 1));
    parsed = rs_halves_join(&self.flows, RS_HALVES_IN_ORDER, between_ranks ? join_flow : NULL, &self, error) && parsed;
    parsed = rs_halves_join(&self.spans, RS_HALVES_NESTED, parsed ? join_span : NULL, import, error) && parsed;
    align(&self);
    import->main_spans_rank = !self.ours;
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    RS_ARRAY_RELEASE(self.tracks);
    rs_map_release(&self.process_names);
    rs_map_release(&self.process_labels);
    return parsed;
}

RS_IMPORTED_FORMAT(chrome, "Chrome", recognise, parse, .joins_files = true);
