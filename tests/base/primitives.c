#include <criterion/criterion.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

Test(map, agrees_with_an_array_under_random_changes)
{
    enum { KEYS = 300 };
    int64_t twin[KEYS] = {0};
    rs_map map = RS_MAP_OF(int64_t);
    uint64_t seed = 1;
    for (int64_t step = 1; step < 20000; step++) {
        uint64_t key = (uint64_t)random_below(&seed, KEYS);
        const int64_t *found = rs_map_find(&map, key << 40);
        cr_assert_eq(found ? *found : 0, twin[key]);
        twin[key] = random_below(&seed, 2) ? step : 0;
        if (twin[key])
            *(int64_t *)rs_map_insert(&map, key << 40) = step;
        else
            rs_map_remove(&map, key << 40);
    }
    size_t cursor = 0;
    uint64_t key;
    for (const int64_t *value; (value = rs_map_next(&map, &cursor, &key)); twin[key >> 40] = 0)
        cr_assert_eq(*value, twin[key >> 40]);
    cr_assert_arr_eq(twin, (int64_t[KEYS]){0}, sizeof twin);
    rs_map_release(&map);
}

Test(text, quantities_have_fitting_units)
{
    cr_expect_str_eq(rs_label_time(1204 * RS_MILLISECOND).text, "1.204 s");
    cr_expect_str_eq(rs_label_time(310 * RS_MICROSECOND).text, "310 µs");
    cr_expect_str_eq(rs_label_time(100).text, "100 ns");
    cr_expect_str_eq(rs_label_instant(86400 * RS_SECOND + 7, RS_SECOND, 1).text, "86400.000000007 s");
    cr_expect_str_eq(rs_label_instant(2500 * RS_MICROSECOND, RS_MILLISECOND, 500 * RS_MICROSECOND).text, "2.5 ms");
    cr_expect_str_eq(rs_label_instant(3 * RS_SECOND, RS_SECOND, RS_SECOND).text, "3 s");
    cr_expect_str_eq(rs_label_count(19432).text, "19,432");
    cr_expect_str_eq(rs_label_bytes(1536).text, "1.5 KiB");
    cr_expect_str_eq(rs_label_exact(0.1).text, "0.1");
    cr_expect_str_eq(rs_label_exact(0.1 + 0.2).text, "0.30000000000000004");
}

Test(text, a_name_cannot_steer_the_terminal)
{
    char *shown;
    size_t size;
    FILE *stream = open_memstream(&shown, &size);
    rs_text_print(stream, "é\033[2J\xC2\x9B\xFF\xC0\xAF\xE2\x82");
    fclose(stream);
    cr_assert_str_eq(shown, "é�[2J������");
    free(shown);
}

Test(text, suggests_only_what_is_close)
{
    rs_suggestion near = {.typed = "profle"};
    rs_suggestion far = {.typed = "zebra"};
    for (const char *const *word = (const char *const[]){"ranks", "profile", "matrix", NULL}; *word; word++) {
        rs_suggestion_offer(&near, *word);
        rs_suggestion_offer(&far, *word);
    }
    cr_expect_str_eq(near.best, "profile");
    cr_expect_null(far.best);
}

static void write_output(const char *path, const char *text, bool commit)
{
    rs_error error;
    rs_output *output = rs_output_open(path, &error);
    cr_assert(output && rs_file_write(output->descriptor, text, strlen(text)));
    cr_assert(!commit || rs_output_commit(output, &error));
    rs_output_destroy(&output);
}

Test(output, replaces_a_file_only_when_committed)
{
    const char *path = scratch_path("out");
    write_output(path, "lost", false);
    cr_assert_neq(access(path, F_OK), 0);
    write_output(path, "first", true);
    write_output(path, "lost", false);
    rs_mapping file;
    rs_error error;
    cr_assert(rs_mapping_open(&file, path, &error) && file.size == 5);
    cr_assert_arr_eq(file.bytes, "first", 5);
    rs_mapping_release(&file);
    cr_assert(unlink(path) == 0 && rmdir(scratch_path("")) == 0, "something was left in the folder");
}

static bool fail_the_tenth(void *context, size_t task, unsigned worker, rs_error *error)
{
    ++((atomic_int *)context)[task];
    return task != 10 || rs_fail(error, "task %zu", task);
}

Test(parallel, runs_each_task_once_and_keeps_the_error)
{
    atomic_int runs[100] = {0};
    rs_error error;
    cr_assert(rs_parallel_run(&(rs_parallel){4, 10, fail_the_tenth, runs}, &error));
    for (size_t task = 0; task < RS_COUNT(runs); task++)
        cr_assert_eq(runs[task], task < 10);
    cr_assert_not(rs_parallel_run(&(rs_parallel){1, 100, fail_the_tenth, runs}, &error));
    cr_assert_str_eq(error.message, "task 10");
    cr_assert_eq(runs[11], 0);
}
