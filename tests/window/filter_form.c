#include "app/panels/filter_form.h"

#include <criterion/criterion.h>
#include <string.h>

#include "scenes/scene.h"
#include "tests/support/script.h"

static const char AWKWARD[] = "f(int, char*)";

typedef struct bench {
    script run;
    rs_filter_form form;
    rs_view view;
} bench;

static void open_bench(bench *self)
{
    static const char *const nodes[] = {"n10", "n9", "n10", "n9"};
    *self = (bench){script_begin(RS_COUNT(nodes))};
    for (uint32_t rank = 0; rank < RS_COUNT(nodes); rank++) {
        self->run.definitions.locations.items[rank].node = nodes[rank];
        script_call(&self->run, rank, "solve", (rs_window){0, 10}, NULL, 0);
        script_call(&self->run, rank, AWKWARD, (rs_window){10, 20}, NULL, 0);
        CALL(&self->run, rank, "MPI_Send", 20, 30, sending((rank + 1) % 4, 7, 0));
        CALL(&self->run, rank, "MPI_Recv", 30, 40, receiving((rank + 3) % 4, 7, 0));
    }
    script_open(&self->run, NULL);
    self->form.source = self->run.source;
    self->view = rs_view_of(&rs_scene_timeline, (rs_window){0, 40}, RS_COUNT(nodes));
}

static void close_bench(bench *self)
{
    rs_filter_form_release(&self->form);
    script_release(&self->run);
}

static void turn_to(bench *self, rs_term_key key)
{
    size_t topic = 0;
    while (rs_filter_topics[topic].key != key)
        topic++;
    rs_filter_form_open(&self->form, topic, &self->view);
}

static void type(bench *self, const char *text)
{
    snprintf(self->form.text, sizeof self->form.text, "%s", text);
    rs_filter_form_list(&self->form);
}

/* Types the text and presses Enter. Returns the filter. */
static const char *enter(bench *self, const char *text)
{
    type(self, text);
    cr_assert_lt(self->form.highlighted, self->form.rows.count, "nothing is offered for '%s'", text);
    rs_filter_form_take(&self->form, self->form.highlighted, self->view.filter);
    return self->view.filter;
}

Test(filter_form, every_offer_of_every_topic_switches_on_and_off)
{
    bench self;
    open_bench(&self);
    self.view.selection = (rs_pick){.kind = RS_PICK_MESSAGE, .rank = 1, .message = {.receiver = 2, .tag = 7}};
    unsigned keys = 1U << RS_TERM_PEER;
    for (size_t topic = 0; topic < RS_FILTER_TOPICS; topic++) {
        rs_filter_form_open(&self.form, topic, &self.view);
        for (size_t turn = 0; turn < RS_FILTER_SENSES * self.form.rows.count; turn++) {
            size_t row = turn / RS_FILTER_SENSES;
            self.form.sense = turn % RS_FILTER_SENSES;
            rs_filter_form_take(&self.form, row, self.view.filter);
            cr_expect(rs_filter_form_holds(&self.form, row, self.view.filter), "%s", self.form.failure.message);
            keys |= rs_terms_keys(self.view.filter);
            rs_filter_form_take(&self.form, row, self.view.filter);
            cr_expect_str_empty(self.view.filter);
        }
    }
    cr_expect_eq(keys, (1U << RS_TERM_KEYS) - 1);
    close_bench(&self);
}

Test(filter_form, lists_grow_and_bounds_give_way)
{
    bench self;
    open_bench(&self);
    enter(&self, "0-1");
    turn_to(&self, RS_TERM_DURATION);
    enter(&self, "1ms");
    enter(&self, "50 us");
    self.form.sense = 1;
    enter(&self, "1s");
    turn_to(&self, RS_TERM_RANK);
    enter(&self, "3");
    cr_expect_str_eq(enter(&self, "30"), "rank=0-1,3,30\nduration>=50 us\nduration<=1s\n");
    cr_expect_str_eq(enter(&self, "3"), "rank=0-1,30\nduration>=50 us\nduration<=1s\n");
    enter(&self, "30");
    cr_expect_str_eq(enter(&self, "0-1"), "duration>=50 us\nduration<=1s\n");
    close_bench(&self);
}

Test(filter_form, names_are_listed_once_and_stand_for_themselves)
{
    bench self;
    open_bench(&self);
    turn_to(&self, RS_TERM_NODE);
    cr_assert_eq(self.form.rows.count, 2);
    cr_expect_str_eq(self.form.rows.items[0].title, "n9");
    cr_expect_str_eq(self.form.rows.items[0].remark, "2 ranks");
    turn_to(&self, RS_TERM_REGION);
    self.form.sense = 1;
    enter(&self, AWKWARD);
    cr_expect_str_eq(enter(&self, "solve"), "region!=f\\(int\\, char\\*\\),solve\n");
    turn_to(&self, RS_TERM_REGION);
    cr_expect_str_eq(enter(&self, AWKWARD), "region!=solve\n");
    close_bench(&self);
}

Test(filter_form, typed_text_is_a_part_a_pattern_an_expression_or_a_term)
{
    bench self;
    open_bench(&self);
    turn_to(&self, RS_TERM_REGION);
    type(&self, "MPI");
    cr_expect_str_eq(self.form.rows.items[0].remark, "2 names");
    enter(&self, "MPI");
    enter(&self, "s*e");
    enter(&self, "^MPI_(Send|Bsend)$");
    cr_expect_str_eq(enter(&self, "tag<9"), "region=*MPI*,s*e\nregion~^MPI_(Send|Bsend)$\ntag<9\n");
    type(&self, "no such");
    cr_expect_eq(self.form.rows.count, 0);
    close_bench(&self);
}

Test(filter_form, a_mistake_is_explained_and_changes_nothing)
{
    bench self;
    open_bench(&self);
    enter(&self, "2");
    cr_expect_str_eq(enter(&self, "many"), "rank=2\n");
    cr_expect_not_null(strstr(self.form.failure.message, "rank=0-15"));
    cr_expect_str_eq(self.form.text, "many");
    for (unsigned tag = 0; tag == 0 || self.form.failure.kind == RS_ERROR_NONE; tag++)
        enter(&self, rs_arena_format(&self.form.offer_texts, "tag!=%u", tag));
    cr_expect_not_null(strstr(self.form.failure.message, "longer"));
    cr_expect_eq(strchr(self.view.filter, '\0')[-1], '\n');
    close_bench(&self);
}

Test(filter_form, a_number_may_be_typed_with_its_relation)
{
    bench self;
    open_bench(&self);
    turn_to(&self, RS_TERM_DURATION);
    cr_expect_str_eq(enter(&self, "1ms"), "duration>=1ms\n");
    cr_expect_str_eq(enter(&self, ">=100us"), "duration>=100us\n");
    cr_expect_str_eq(enter(&self, "< 1s"), "duration>=100us\nduration<1s\n");
    turn_to(&self, RS_TERM_TAG);
    cr_expect_str_eq(enter(&self, ">7"), "duration>=100us\nduration<1s\ntag>7\n");
    close_bench(&self);
}

Test(filter_form, the_names_that_a_pattern_keeps_are_ticked_and_can_be_unticked)
{
    bench self;
    open_bench(&self);
    cr_assert(rs_terms_add(self.view.filter, "region=MPI_*", &(rs_error){0}));
    turn_to(&self, RS_TERM_REGION);
    for (size_t row = 0; row < self.form.rows.count; row++)
        cr_expect_eq(rs_filter_form_holds(&self.form, row, self.view.filter), *self.form.rows.items[row].value == 'M');
    cr_expect_str_eq(enter(&self, "MPI_Send"), "region=MPI_*\nregion!=MPI_Send\n");
    cr_expect_not(rs_filter_form_holds(&self.form, self.form.highlighted, self.view.filter));
    cr_expect_str_eq(enter(&self, "MPI_Send"), "region=MPI_*\n");
    close_bench(&self);
}
