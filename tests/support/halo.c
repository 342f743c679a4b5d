#include "tests/support/halo.h"

#include <criterion/criterion.h>

#include "tests/support/scratch.h"

halo halo_open(const char *words)
{
    const char *trace = scratch_path(words);
    char *command = rs_text_new("rm -rf '%s' && '%s' '%s' %s >/dev/null", trace, RS_HALO_OTF2, trace, words);
    int status = system(command);
    cr_assert_eq(status, 0, "%s", command);
    free(command);

    rs_error error = {0};
    halo run = {.source =
                    rs_source_open(trace, &(rs_store_options){.index_folder = scratch_path("indexes")}, NULL, &error)};
    cr_assert(run.source, "%s", error.message);
    const rs_summary *summary = rs_source_summary(run.source);
    run.ranks = rs_rank_set_all(summary->rank_count);
    run.work = (rs_window){summary->init, summary->finalize};
    return run;
}
