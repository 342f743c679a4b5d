#include "trace/import/ahead.h"

#include <pthread.h>
#include <string.h>

#include "trace/import/lines.h"

enum { BATCH_LINES = 8192, BATCH_BYTES = 256 * RS_KIB };

typedef struct batch {
    rs_lines *lines;
    const rs_line_stages *stages;
    RS_ARRAY(char) text; /* the lines, each with its zero */
    size_t count;
    bool unended; /* its last line is the file's, and has no line end */
    char *records;
    bool readable[BATCH_LINES];
} batch;

static void *fill(void *argument)
{
    batch *self = argument;
    rs_lines *lines = self->lines;
    self->text.count = self->count = 0;
    self->unended = false;
    for (const char *line;
         self->count < BATCH_LINES && self->text.count < BATCH_BYTES && (line = rs_lines_next(lines));) {
        size_t size = strlen(line) + 1;
        RS_ARRAY_RESERVE(self->text, self->text.count + size);
        memcpy(self->text.items + self->text.count, line, size);
        self->text.count += size;
        self->count++;
        self->unended = lines->unended;
    }
    const rs_line_stages *stages = self->stages;
    char *line = self->text.items;
    for (size_t index = 0; index < self->count; index++) {
        char *next = line + strlen(line) + 1;
        bool is_cut = self->unended && index + 1 == self->count && rs_inflow_is_cut(lines->inflow);
        self->readable[index] =
            !is_cut && stages->cut(stages->context, line, self->records + index * stages->record_size);
        line = next;
    }
    return NULL;
}

static void take_batch(rs_import *import, const batch *self)
{
    const rs_line_stages *stages = self->stages;
    for (size_t index = 0; index < self->count && rs_import_goes_on(import); index++) {
        if (self->readable[index] && stages->take(stages->context, self->records + index * stages->record_size))
            continue;
        if (self->unended && index + 1 == self->count)
            rs_importer_note_cut(import);
        else
            rs_import_count(import, RS_PROBLEM_UNREADABLE_RECORDS);
    }
}

bool rs_importer_parse_ahead(rs_import *import, const char *path, const rs_line_stages *stages, rs_error *error)
{
    rs_lines lines = {rs_inflow_open(path, import->options->progress, error)};
    if (!lines.inflow)
        return false;
    batch *batches = RS_NEW(batch, 2);
    for (size_t index = 0; index < 2; index++)
        batches[index] = (batch){&lines, stages, .records = rs_allocate(BATCH_LINES, stages->record_size)};
    fill(batches);
    for (size_t turn = 0; batches[turn].count > 0 && rs_import_goes_on(import); turn = !turn) {
        pthread_t helper;
        bool helped = pthread_create(&helper, NULL, fill, &batches[!turn]) == 0;
        take_batch(import, &batches[turn]);
        if (helped)
            pthread_join(helper, NULL);
        else
            fill(&batches[!turn]);
    }
    for (size_t index = 0; index < 2; index++) {
        RS_ARRAY_RELEASE(batches[index].text);
        free(batches[index].records);
    }
    free(batches);
    import->definitions->problems[RS_PROBLEM_UNREADABLE_RECORDS] += lines.overlong;
    rs_lines_release(&lines);
    return rs_importer_end_file(import, &lines.inflow, error);
}
