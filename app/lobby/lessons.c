#include "app/lobby/lessons.h"

#include "base/assets.h"
#include "base/file.h"
#include "base/user_file.h"
#include "reduce/replay/synth.h"
#include "trace/store/cache.h"

static const double NOISE = 0.02;

/* clang-format off */
const rs_lesson rs_lessons[RS_LESSON_COUNT] = {
    {"imbalance", "One slow rank", "One rank has more work, and all the others wait for it.",
     {"==...==...==...",
      "==...==...==...",
      "===============",
      "==...==...==...",
      "==...==...==..."},
     "load-imbalance", .recording = "recordings/imbalance.rks"},
    {"hot-spot", "A hot spot that moves", "The totals are even, yet some rank is late in every step.",
     {"====..=..=..=..",
      "=..====..=..=..",
      "=..=..====..=..",
      "=..=..=..====..",
      "=..=..=..=..==="},
     "moving-imbalance", .pattern = "halo2d", 36, 80, .drift = true},
    {"delay-wave", "A delay that travels", "One hiccup passes from rank to rank, like a wave.",
     {"===============",
      "===....========",
      "=====....======",
      "=======....====",
      "=========....=="},
     "outlier", .pattern = "ring", 32, 50, .delay = {8, 10, 12 * RS_MILLISECOND}},
    {"master", "A master that cannot keep up", "Workers queue for the one rank that hands out tasks.",
     {"===============",
      ".==......==....",
      "...==......==..",
      ".....==......==",
      ".......==......"},
     "serialisation", .pattern = "master-worker", 64, 20},
    {"wavefront", "Ranks that take turns", "Each rank needs its neighbour's result before it can start.",
     {"===............",
      "...===.........",
      "......===......",
      ".........===...",
      "............==="},
     "serialisation", .pattern = "wavefront", 36, 12},
};
/* clang-format on */

static bool simulate(const rs_lesson *lesson, const char *path, rs_error *error)
{
    rs_synth_request request = {rs_pattern_find(lesson->pattern, error), lesson->rank_count, lesson->iterations,
                                .faults = {.drift = lesson->drift, .noise = NOISE}, .path = path};
    if (lesson->delay.length > 0)
        RS_ARRAY_PUSH(request.faults.delays, lesson->delay);
    bool written = request.pattern && rs_synth_write(&request, &(rs_synth_outcome){0}, error);
    rs_faults_release(&request.faults);
    return written;
}

static bool write_run(const rs_lesson *lesson, const char *path, rs_error *error)
{
    if (!lesson->recording)
        return simulate(lesson, path, error);
    const rs_asset *recording = rs_asset_find(lesson->recording);
    return rs_user_file_write(path, recording->bytes, recording->size, error);
}

char *rs_lesson_write(const rs_lesson *lesson, rs_error *error)
{
    rs_cache cache = {0};
    char *path = NULL;
    if (rs_cache_locate(&cache, error)) {
        const char *folder = rs_arena_format(&cache.texts, "%s/lessons", cache.folder);
        const char *file = rs_arena_format(&cache.texts, "%s/%s.rks", folder, lesson->name);
        if (rs_folder_create(folder, error) && write_run(lesson, file, error))
            path = rs_text_new("%s", file);
    }
    rs_cache_release(&cache);
    return path;
}
