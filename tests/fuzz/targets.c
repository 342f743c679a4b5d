#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "trace/formats/formats.h"

/* seeds.py has seeds under each of these names. */
static const fuzz_target targets[] = {
    {"recording", fuzz_recording},
    {"live", fuzz_live},
    {"index", fuzz_index},
    {"steps", fuzz_steps},
    {"otf2", fuzz_otf2},
    {"paraver", fuzz_paraver},
    {"chrome", fuzz_importer, &rs_format_chrome},
    {"paje", fuzz_importer, &rs_format_paje},
    {"alog", fuzz_importer, &rs_format_alog},
    {"clog", fuzz_importer, &rs_format_clog},
    {"clog2", fuzz_importer, &rs_format_clog2},
    {"slog1", fuzz_importer, &rs_format_slog1},
    {"slog2", fuzz_importer, &rs_format_slog2},
    {"sddf", fuzz_importer, &rs_format_sddf},
    {"detection", fuzz_detection},
    {"settings", fuzz_settings},
    {"protocol", fuzz_protocol},
};

const fuzz_target *fuzz_target_begin(const char *name)
{
    for (size_t index = 0; name && index < RS_COUNT(targets); index++)
        if (strcmp(targets[index].name, name) == 0 && chdir(scratch_path("")) == 0)
            return &targets[index];
    fputs("Name one of these targets:", stderr);
    for (size_t index = 0; index < RS_COUNT(targets); index++)
        fprintf(stderr, " %s", targets[index].name);
    fputc('\n', stderr);
    exit(2);
}
