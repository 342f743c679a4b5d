/* ALOG: a line of six integers and a text for each record. Definitions may stand anywhere, so it takes two passes. */
#include "trace/formats/formats.h"
#include "trace/formats/mpe/states.h"

enum { EVENT_COUNT = -2, EVENT_NAME = -9, ROLLOVER = -11, STATE = -13, LAST_HEADER = -100 };

typedef struct record {
    int64_t type;
    int64_t process;
    int64_t task;
    int64_t data;
    int64_t cycle;
    int64_t time;
    const char *text;
} record;

typedef struct reader {
    rs_mpe_states states;
    rs_time unit;
    int64_t rollover;
    int64_t events_left; /* of those that the header promises */
} reader;

static bool scan(const char *line, record *found)
{
    int64_t *fields[] = {&found->type, &found->process, &found->task, &found->data, &found->cycle, &found->time};
    for (size_t index = 0; index < RS_COUNT(fields); index++)
        if (!rs_scan_integer(&line, fields[index]) || (*line && !rs_is_blank(*line)))
            return false;
    found->text = rs_past_blanks(line);
    return true;
}

static bool is_header(const record *found)
{
    return found->type < 0 && found->type >= LAST_HEADER;
}

static bool recognise(const rs_format_sample *file)
{
    record first;
    return scan(rs_sample_text(file), &first) && is_header(&first);
}

static bool define(void *context, char *line)
{
    reader *self = context;
    record found;
    if (*line != '-' || !scan(line, &found))
        return true;
    if (found.type == EVENT_COUNT)
        self->events_left = found.data;
    if (found.type == ROLLOVER)
        self->rollover = found.time;
    if (found.type == EVENT_NAME)
        rs_mpe_define_event(&self->states, (int32_t)found.data, found.text);
    if (found.type == STATE) {
        const char *past_colour = found.text + strcspn(found.text, " \t");
        rs_mpe_define_state(&self->states, (int32_t)found.task, (int32_t)found.data,
                            *past_colour ? past_colour : found.text);
    }
    return true;
}

static bool take(void *context, char *line)
{
    reader *self = context;
    record found;
    if (!scan(line, &found) || (!is_header(&found) && found.process < 0))
        return false;
    if (is_header(&found))
        return true;
    rs_time time;
    if (__builtin_mul_overflow(found.cycle, self->rollover, &time) || __builtin_add_overflow(time, found.time, &time) ||
        __builtin_mul_overflow(time, self->unit, &time))
        return false;
    self->events_left -= self->events_left > 0;
    rs_mpe_take_raw(&self->states, rs_import_lane(self->states.import, (uint64_t)found.process, 0), time,
                    (int32_t)found.type, (int32_t)found.data, found.text);
    return true;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    reader self = {rs_mpe_states_for(import), RS_MICROSECOND};
    import->keeps_idle_ranks = true;
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    bool parsed = rs_importer_parse_lines(import, path, define, &self, error) &&
                  rs_importer_parse_lines(import, path, take, &self, error);
    if (self.events_left > 0 && !import->definitions->problems[RS_PROBLEM_UNREADABLE_RECORDS])
        rs_importer_note_cut(import);
    rs_mpe_states_release(&self.states);
    return parsed;
}

RS_IMPORTED_FORMAT(alog, "ALOG", recognise, parse);
