/* Editing, saving and opening the charted pipeline. */
#include "app/panels/flow_editor.h"

#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/scratch.h"

static const char TEXT[] = "# Who sends much\n"
                           "[source sent]\n"
                           "module = messages\n"
                           "[derive sized]\n"
                           "twice = 2 * \\\n"
                           "    bytes ; doubled\n"
                           "[top most]\n"
                           "count = 3 # enough\n"
                           "by = twice";

typedef struct editing {
    rs_arena texts;
    rs_board board;
    rs_flow_editor *editor;
} editing;

static void choose(editing *self, const char *node)
{
    rs_draft_choose_node(&self->board, node);
    rs_flow_editor_follow(self->editor, &self->board);
}

static void begin(editing *self, const char *text, const char *node)
{
    *self = (editing){.board.draft = {"blame", text}};
    self->editor = rs_flow_editor_create(&self->texts);
    choose(self, node);
}

static void end(editing *self)
{
    rs_flow_editor_destroy(&self->editor);
    rs_arena_release(&self->texts);
}

/* The empty key is that of a new column. */
static size_t field_of(const editing *self, const char *key)
{
    const rs_flow_fields *fields = &self->editor->fields;
    size_t field = 0;
    while (field < fields->count && strcmp(fields->items[field].key ? fields->items[field].key : "", key) != 0)
        field++;
    cr_assert_lt(field, fields->count, "%s", key);
    return field;
}

static void type(editing *self, rs_flow_typing typing, size_t field, const char *text)
{
    rs_flow_editor_begin(self->editor, &self->board, typing, field);
    snprintf(self->editor->typed, sizeof self->editor->typed, "%s", text);
}

static bool change(editing *self, const char *key, const char *value)
{
    type(self, RS_FLOW_TYPING_FIELD, field_of(self, key), value);
    return rs_flow_editor_enter(self->editor, &self->board);
}

static bool use_file(editing *self, rs_flow_typing typing, const char *path)
{
    type(self, typing, 0, path);
    return rs_flow_editor_enter(self->editor, &self->board);
}

static bool holds(const editing *self, const char *part)
{
    return strstr(self->board.draft.text, part) != NULL;
}

static bool complains(const editing *self, const char *part)
{
    return strstr(self->editor->mistake.message, part) != NULL;
}

Test(flow_editor, an_edit_changes_its_value_and_keeps_all_else)
{
    editing self;
    begin(&self, TEXT, "most");
    cr_assert(change(&self, "count", "3") && !self.board.draft.edited);
    cr_assert(change(&self, "count", "12") && change(&self, "per", "sender"));
    choose(&self, "sized");
    cr_assert(change(&self, "twice", "bytes + bytes") && change(&self, "", "next = sender + 1"));
    cr_assert(self.board.draft.edited);
    cr_assert_str_eq(self.board.draft.text, "# Who sends much\n[source sent]\nmodule = messages\n"
                                            "[derive sized]\ntwice = bytes + bytes ; doubled\nnext = sender + 1\n"
                                            "[top most]\ncount = 12 # enough\nby = twice\nper = sender");
    cr_assert(change(&self, "next", "") && holds(&self, "; doubled\n[top most]"));
    end(&self);
}

Test(flow_editor, a_module_offers_its_options_and_line_ends_stay_as_they_are)
{
    editing self;
    begin(&self, "[source]\r\nmodule = waits\r\n", "");
    cr_assert(change(&self, "by", "region") && change(&self, "filter", "region=MPI_*"));
    cr_assert_str_eq(self.board.draft.text, "[source]\r\nmodule = waits\r\nby = region\r\nfilter = region=MPI_*\r\n");
    cr_assert_neq(rs_table_column(&self.editor->parsed.node->heading, "region"), RS_NO_COLUMN);
    end(&self);
}

Test(flow_editor, a_mistake_is_explained_and_changes_nothing)
{
    editing self;
    begin(&self, TEXT, "sized");
    cr_assert(!change(&self, "twice", "2 * bites") && complains(&self, "bytes") && !complains(&self, "blame"));
    cr_assert(!change(&self, "", "bytes") && complains(&self, "NAME = FORMULA"));
    cr_assert(!change(&self, "twice", "2 * \\") && complains(&self, "one line"));
    choose(&self, "sent");
    cr_assert(!change(&self, "module", "ranks") && complains(&self, "that would break [derive sized]"));
    cr_assert(self.board.draft.text == TEXT && self.editor->typing == RS_FLOW_TYPING_FIELD);
    end(&self);
}

Test(flow_editor, the_next_field_is_the_one_that_was_meant)
{
    editing self;
    begin(&self, TEXT, "most");
    type(&self, RS_FLOW_TYPING_FIELD, field_of(&self, "count"), "");
    rs_flow_editor_move(self.editor, &self.board, field_of(&self, "by"));
    cr_assert(!holds(&self, "count") && self.editor->field == field_of(&self, "by"));
    cr_assert_str_eq(self.editor->typed, "twice");
    end(&self);
}

Test(flow_editor, a_saved_pipeline_opens_again_and_a_file_is_replaced_only_when_asked_twice)
{
    const char *path = scratch_path("mine.ini");
    editing self;
    begin(&self, TEXT, "most");
    cr_assert(change(&self, "count", "4") && use_file(&self, RS_FLOW_TYPING_SAVE, path) && !self.board.draft.edited);
    cr_assert_str_eq(rs_draft_name(&self.board).text, path);
    cr_assert(change(&self, "count", "5") && !use_file(&self, RS_FLOW_TYPING_SAVE, path) && complains(&self, "exists"));
    cr_assert(use_file(&self, RS_FLOW_TYPING_OPEN, path) && holds(&self, "count = 4 # enough"));

    cr_assert(change(&self, "count", "6") && !use_file(&self, RS_FLOW_TYPING_SAVE, path));
    cr_assert(rs_flow_editor_enter(self.editor, &self.board));
    cr_assert(use_file(&self, RS_FLOW_TYPING_OPEN, "noise") && !holds(&self, "enough"));
    cr_assert(use_file(&self, RS_FLOW_TYPING_OPEN, path) && holds(&self, "count = 6 # enough"));
    end(&self);
}

Test(flow_editor, a_file_that_cannot_be_used_leaves_the_pipeline)
{
    editing self;
    begin(&self, TEXT, "");
    cr_assert(!use_file(&self, RS_FLOW_TYPING_SAVE, scratch_path("absent/mine.ini")) && complains(&self, "absent"));
    cr_assert(!use_file(&self, RS_FLOW_TYPING_SAVE, scratch_path(".")) && complains(&self, "no plain file"));
    cr_assert(!use_file(&self, RS_FLOW_TYPING_OPEN, scratch_path("absent.ini")) && complains(&self, "absent.ini"));
    cr_assert(rs_draft_of(&self.board).text == TEXT);
    end(&self);
}
