#include "tests/support/halo.h"

#include <criterion/criterion.h>

#include "tests/support/scratch.h"

static rs_source *open_made(const char *tool, const char *name, const char *words)
{
    const char *trace = scratch_path(name);
    char *command = rs_text_new("rm -rf '%s' && '%s' '%s' %s >/dev/null", trace, tool, trace, words);
    int status = system(command);
    cr_assert_eq(status, 0, "%s", command);
    free(command);

    rs_error error = {0};
    rs_source *source =
        rs_source_open(trace, &(rs_store_options){.index_folder = scratch_path("indexes")}, NULL, &error);
    cr_assert(source, "%s", error.message);
    return source;
}

rs_source *sensors_open(void)
{
    return open_made(RS_SENSORS_OTF2, "sensors", "");
}

halo halo_open(const char *words)
{
    halo run = {open_made(RS_HALO_OTF2, words, words)};
    const rs_summary *summary = rs_source_summary(run.source);
    run.ranks = rs_rank_set_all(summary->rank_count);
    run.work = (rs_window){summary->init, summary->finalize};
    return run;
}
