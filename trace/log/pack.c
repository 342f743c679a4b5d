#include "trace/log/pack.h"

#include "base/parallel.h"
#include "trace/log/live.h"
#include "trace/log/packer.h"

typedef struct job {
    const char *folder;
    const rs_log_catalog *catalog;
    rs_log_packer *packer;
    rs_log_bench *benches;
} job;

typedef struct copier {
    rs_log_chunk_sink sink;
    rs_log_packer *packer;
    size_t stream;
    rs_error *error;
} copier;

static bool copy_chunk(rs_log_chunk_sink *sink, const unsigned char *records, size_t size)
{
    copier *self = (copier *)sink;
    return rs_log_packer_add(self->packer, self->stream, records, size, false, self->error);
}

static bool pack_stream(void *context, size_t stream, unsigned worker, rs_error *error)
{
    const job *work = context;
    copier copy = {{copy_chunk}, work->packer, stream, error};
    rs_log_ending ending = rs_log_live_read(work->folder, &work->catalog->streams.items[stream], &work->benches[worker],
                                            &copy.sink, error);
    if (ending == RS_LOG_WHOLE)
        return rs_log_packer_add(work->packer, stream, NULL, 0, true, error);
    return ending == RS_LOG_CUT || ending == RS_LOG_MISSING;
}

bool rs_log_pack(const char *folder, const rs_log_catalog *catalog, const char *path, rs_error *error)
{
    unsigned workers = rs_core_count();
    job work = {folder, catalog, rs_log_packer_open(path, catalog, error), RS_NEW(rs_log_bench, workers)};
    rs_parallel tasks = {.workers = workers, .tasks = catalog->streams.count, .run = pack_stream, .context = &work};
    bool packed = work.packer && rs_parallel_run(&tasks, error) && rs_log_packer_commit(work.packer, error);
    for (unsigned worker = 0; worker < workers; worker++)
        rs_log_bench_release(&work.benches[worker]);
    free(work.benches);
    rs_log_packer_destroy(&work.packer);
    return packed;
}
