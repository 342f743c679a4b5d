#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>

#include "base/memory.h"

static rs_arena paths;
static char *folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    rs_arena_release(&paths);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        folder = rs_arena_format(&paths, "%s/rankscape-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        if (!mkdtemp(folder) || atexit(remove_folder) != 0)
            abort();
    }
    return rs_arena_format(&paths, "%s/%s", folder, name);
}
