/* Stored logical steps. An input is the one book of a small trace, and gets a sound directory and checksum. */
#include <assert.h>
#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/files.h"
#include "trace/store/cache.h"
#include "trace/store/index.h"

#define SAMPLE RS_TESTS_FOLDER "/log/version-1/packed.rks"

/* Of a file with one book. */
typedef struct directory {
    uint64_t count;
    uint64_t key;
    uint64_t offset;
    uint64_t size;
    uint64_t check;
} directory;

typedef struct stored {
    char *path;
    directory sound;
} stored;

static stored store_once(void)
{
    rs_source *source = rs_source_open(SAMPLE, &FUZZ_STORE, NULL, &(rs_error){0});
    bool done = source && rs_source_store_steps(source, NULL, &(rs_error){0});
    rs_source_destroy(&source);
    glob_t found = {0};
    rs_mapping file = {0};
    done = done && glob(FUZZ_INDEX_FOLDER "/*" RS_STEPS_ENDING, 0, NULL, &found) == 0 &&
           rs_mapping_open(&file, found.gl_pathv[0], &(rs_error){0});
    assert(done);
    stored made = {strdup(found.gl_pathv[0]), *(const directory *)file.bytes};
    assert(made.sound.count == 1 && made.sound.offset == sizeof made.sound);
    rs_mapping_release(&file);
    globfree(&found);
    return made;
}

static void ask_for_steps(fuzz_input input)
{
    rs_source *source = rs_source_open(SAMPLE, &FUZZ_STORE, NULL, &(rs_error){0});
    assert(source);
    rs_rank_set ranks = rs_rank_set_all(rs_source_summary(source)->rank_count);
    rs_time duration = rs_source_summary(source)->duration;
    uint64_t choice = fuzz_hash(input);
    rs_query query = {.kind = RS_QUERY_STEPS,
                      .window = {duration / 4 * (rs_time)(choice % 3), duration},
                      .ranks = &ranks,
                      .count = ranks.count,
                      .rows = ranks.count,
                      .columns = 1 + (uint32_t)(choice >> 8) % 64,
                      .limit = (choice >> 16) % 2 * 100};
    rs_answer *answer = rs_source_ask(source, &query, NULL, &(rs_error){0});
    assert(answer);
    rs_answer_destroy(&answer);
    rs_source_destroy(&source);
}

void fuzz_steps(fuzz_input input, const void *subject)
{
    static stored sample;
    if (!sample.path)
        sample = store_once();
    size_t size = sizeof(directory) + input.size;
    directory *file = (directory *)RS_NEW(unsigned char, size);
    *file = (directory){1, sample.sound.key, sizeof *file, input.size, rs_index_check(input.bytes, input.size)};
    memcpy(file + 1, input.bytes, input.size);
    fuzz_write(sample.path, (fuzz_input){(const unsigned char *)file, size});
    free(file);
    ask_for_steps(input);
}
