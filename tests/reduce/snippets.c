/* From a region's place in an OTF2 archive to the lines of its source. */
#include <criterion/criterion.h>
#include <sys/stat.h>

#include "base/file.h"
#include "reduce/search/results.h"
#include "tests/support/halo.h"
#include "tests/support/scratch.h"

#define TRACE "2 1"

/* Each line holds a tab, the word and its number. */
static void write_code(const char *name, const char *word, int lines)
{
    FILE *stream = fopen(scratch_path(name), "we");
    cr_assert(stream);
    for (int line = 1; line <= lines; line++)
        fprintf(stream, "\t%s %d\r\n", word, line);
    cr_assert_eq(fclose(stream), 0);
}

static rs_snippet snippet_of(const char *region, const char *folder)
{
    rs_error error = {0};
    rs_store_options options = {.index_folder = scratch_path("indexes"), .code_folder = folder};
    rs_source *source = rs_source_open(scratch_path(TRACE), &options, NULL, &error);
    cr_assert(source, "%s", error.message);
    rs_query query = {RS_QUERY_SNIPPET, .place = rs_source_region(source, rs_source_find_region(source, region)).place};
    rs_answer *answer = rs_source_ask(source, &query, NULL, &error);
    cr_assert(answer, "%s", error.message);
    rs_snippet snippet = *(const rs_snippet *)answer->result;
    rs_answer_destroy(&answer);
    rs_source_destroy(&source);
    return snippet;
}

Test(snippets, the_given_folder_comes_before_that_of_the_trace)
{
    halo run = halo_open(TRACE);
    cr_expect_eq(rs_source_region(run.source, rs_source_find_region(run.source, "MPI_Isend")).place, RS_NONE);
    rs_source_destroy(&run.source);
    const char *folder = scratch_path("code");
    cr_assert(rs_folder_create(scratch_path("code/src"), &(rs_error){0}));
    cr_assert_eq(mkfifo(scratch_path("code/halo.c"), S_IRWXU), 0);
    cr_expect_eq(snippet_of("compute", folder).state, RS_SNIPPET_ABSENT);

    write_code("halo.c", "beside", 10);
    write_code("code/src/halo.c", "given", 100);
    rs_snippet beside = snippet_of("compute", NULL);
    cr_expect(beside.state == RS_SNIPPET_READ && beside.first_line == 3 && beside.count == 6);
    cr_expect_str_eq(beside.lines[2], "beside 5");
    cr_expect_eq(snippet_of("main", NULL).state, RS_SNIPPET_SHORT);
    rs_snippet given = snippet_of("main", folder);
    cr_expect_eq(given.count, RS_SNIPPET_LINES);
    cr_expect(given.left_out > 0 && beside.left_out == 0);
    cr_expect_str_eq(given.lines[0], "given 18");
}
