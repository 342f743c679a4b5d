#include "trace/import/ahead.h"

#include <pthread.h>
#include <string.h>

#include "trace/import/lines.h"

/* With several in hand, neither stage stands still while a sorter has the other's core. */
enum { BATCHES = 8, BATCH_LINES = 4096, BATCH_BYTES = 256 * RS_KIB };

typedef struct batch {
    rs_lines *lines;
    const rs_line_stages *stages;
    RS_ARRAY(char) text; /* the lines, each with its zero */
    size_t count;
    bool unended; /* its last line is the file's, and has no line end */
    char *records;
    bool readable[BATCH_LINES];
} batch;

typedef struct relay {
    batch batches[BATCHES];
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t filled;
    uint64_t taken;
    bool stopped;
} relay;

static void fill(batch *self)
{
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
}

/* The last batch that it fills is empty. */
static void *fill_all(void *argument)
{
    relay *self = argument;
    pthread_mutex_lock(&self->lock);
    for (bool more = true; more && !self->stopped;) {
        if (self->filled - self->taken == BATCHES) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        batch *next = &self->batches[self->filled % BATCHES];
        pthread_mutex_unlock(&self->lock);
        fill(next);
        more = next->count > 0;
        pthread_mutex_lock(&self->lock);
        self->filled++;
        pthread_cond_signal(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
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

static void take_all(rs_import *import, relay *self)
{
    pthread_mutex_lock(&self->lock);
    while (!self->stopped) {
        if (self->filled == self->taken) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        const batch *next = &self->batches[self->taken % BATCHES];
        pthread_mutex_unlock(&self->lock);
        take_batch(import, next);
        pthread_mutex_lock(&self->lock);
        self->stopped = next->count == 0 || !rs_import_goes_on(import);
        self->taken++;
        pthread_cond_signal(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
}

bool rs_importer_parse_ahead(rs_import *import, const char *path, const rs_line_stages *stages, rs_error *error)
{
    rs_lines lines = {rs_inflow_open(path, import->options->progress, error)};
    if (!lines.inflow)
        return false;
    relay self = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    for (batch *each = self.batches; each < self.batches + BATCHES; each++)
        *each = (batch){&lines, stages, .records = rs_allocate(BATCH_LINES, stages->record_size)};
    pthread_t helper;
    if (pthread_create(&helper, NULL, fill_all, &self) == 0) {
        take_all(import, &self);
        pthread_join(helper, NULL);
    } else {
        for (fill(self.batches); self.batches->count > 0 && rs_import_goes_on(import); fill(self.batches))
            take_batch(import, self.batches);
    }
    for (batch *each = self.batches; each < self.batches + BATCHES; each++) {
        RS_ARRAY_RELEASE(each->text);
        free(each->records);
    }
    import->definitions->problems[RS_PROBLEM_UNREADABLE_RECORDS] += lines.overlong;
    rs_lines_release(&lines);
    return rs_importer_end_file(import, &lines.inflow, error);
}
