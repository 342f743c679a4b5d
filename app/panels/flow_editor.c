#include "app/panels/flow_editor.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

static const char ENDING[] = ".ini";

rs_flow_editor *rs_flow_editor_create(rs_arena *texts)
{
    rs_flow_editor *editor = RS_NEW(rs_flow_editor, 1);
    editor->texts = texts;
    return editor;
}

void rs_flow_editor_destroy(rs_flow_editor **editor)
{
    if (!*editor)
        return;
    rs_draft_flow_release(&(*editor)->parsed);
    RS_ARRAY_RELEASE((*editor)->fields);
    free(*editor);
    *editor = NULL;
}

void rs_flow_editor_retype(rs_flow_editor *editor)
{
    editor->mistake = (rs_error){0};
    editor->replaces = false;
}

void rs_flow_editor_follow(rs_flow_editor *editor, rs_board *board)
{
    rs_option_value name = rs_draft_name(board);
    rs_error failure = {0};
    if (!rs_draft_of(board).text && strcmp(name.text, editor->tried.text) != 0)
        rs_draft_open(board, name.text, editor->texts, &failure);
    editor->tried = rs_draft_of(board).text ? (rs_option_value){""} : name;

    rs_draft_flow before = editor->parsed;
    rs_draft_flow_follow(&editor->parsed, board);
    const rs_draft_flow *now = &editor->parsed;
    if (now->draft.text != before.draft.text || now->draft.name != before.draft.name || now->node != before.node) {
        RS_ARRAY_RELEASE(editor->fields);
        if (now->node)
            editor->fields = rs_flow_fields_of(now->node);
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_NOTHING, 0);
    }
    if (failure.kind != RS_ERROR_NONE)
        editor->mistake = failure;
}

void rs_flow_editor_begin(rs_flow_editor *editor, const rs_board *board, rs_flow_typing typing, size_t field)
{
    rs_flow_editor_retype(editor);
    editor->typing = typing;
    editor->field = field;
    editor->turn++;
    editor->typed[0] = '\0';
    rs_option_value name = rs_draft_name(board);
    if (typing == RS_FLOW_TYPING_SAVE)
        snprintf(editor->typed, sizeof editor->typed, "%s%s", name.text, strpbrk(name.text, "./") ? "" : ENDING);
    if (typing != RS_FLOW_TYPING_FIELD)
        return;
    const char *value = editor->fields.items[field].value;
    if (strlen(value) < sizeof editor->typed)
        snprintf(editor->typed, sizeof editor->typed, "%s", value);
    else
        editor->typing = RS_FLOW_TYPING_NOTHING;
    if (editor->typing == RS_FLOW_TYPING_NOTHING)
        rs_error_set(&editor->mistake, RS_ERROR_FAILED, "that value is too long to edit here. Change it in the file");
}

static bool change_field(rs_flow_editor *editor, rs_board *board)
{
    const rs_draft_flow *parsed = &editor->parsed;
    char *text =
        rs_flow_edit(parsed->flow, parsed->node, &editor->fields.items[editor->field], editor->typed, &editor->mistake);
    if (!text)
        return false;
    if (strcmp(text, parsed->flow->settings.text) != 0)
        board->draft = (rs_draft){rs_arena_format(editor->texts, "%s", rs_draft_name(board).text),
                                  rs_arena_format(editor->texts, "%s", text), .edited = true};
    free(text);
    return true;
}

/* No shell is there to expand a tilde. A bare word would be taken for a shipped pipeline's name. */
static const char *typed_path(const rs_flow_editor *editor)
{
    const char *typed = editor->typed;
    bool at_home = strncmp(typed, "~/", 2) == 0;
    bool bare = editor->typing == RS_FLOW_TYPING_SAVE && !strpbrk(typed, "./");
    return rs_arena_format(editor->texts, "%s%s%s", at_home ? rs_folder_home() : "", typed + at_home,
                           bare ? ENDING : "");
}

static bool write_text(const char *path, const char *text, rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    bool written =
        output &&
        (rs_file_write(output->descriptor, text, strlen(text)) || rs_fail_errno(error, "cannot write %s", path)) &&
        rs_output_commit(output, error);
    rs_output_destroy(&output);
    return written;
}

static bool save(rs_flow_editor *editor, rs_board *board)
{
    const char *path = typed_path(editor);
    rs_error *error = &editor->mistake;
    rs_board saved = *board;
    if (!rs_board_set(&saved, &rs_chart_pipeline, "file", path))
        return rs_fail(error, "that path is too long for a chart. Use a shorter one");
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return rs_fail(error, "%s is there, and is no plain file. Choose another name", path);
    if (lstat(path, &status) == 0 && !editor->replaces) {
        editor->replaces = true;
        return rs_fail(error, "%s exists. Enter again replaces it", path);
    }
    editor->replaces = false;
    if (!write_text(path, editor->parsed.draft.text, error))
        return false;
    saved.draft = (rs_draft){path, editor->parsed.draft.text};
    *board = saved;
    return true;
}

static bool open_typed(rs_flow_editor *editor, rs_board *board)
{
    if (!rs_draft_open(board, typed_path(editor), editor->texts, &editor->mistake))
        return false;
    rs_draft_choose_node(board, "");
    return true;
}

bool rs_flow_editor_enter(rs_flow_editor *editor, rs_board *board)
{
    bool done;
    if (editor->typing == RS_FLOW_TYPING_FIELD)
        done = change_field(editor, board);
    else if (!*editor->typed)
        done = rs_fail(&editor->mistake, "type the file's name");
    else
        done = editor->typing == RS_FLOW_TYPING_SAVE ? save(editor, board) : open_typed(editor, board);
    if (done) {
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_NOTHING, 0);
        rs_flow_editor_follow(editor, board);
    }
    return done;
}

/* An option that is set or removed changes the order of the fields, so the wanted one is known by its key. */
void rs_flow_editor_move(rs_flow_editor *editor, rs_board *board, size_t field)
{
    rs_flow_field wanted = editor->fields.items[field];
    char *key = rs_text_new("%s", wanted.key ? wanted.key : "");
    char *value = rs_text_new("%s", wanted.value);
    if (editor->typing != RS_FLOW_TYPING_FIELD || rs_flow_editor_enter(editor, board)) {
        for (size_t number = 0; number < editor->fields.count; number++) {
            const rs_flow_field *other = &editor->fields.items[number];
            if (strcmp(other->key ? other->key : "", key) == 0 && strcmp(other->value, value) == 0)
                rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_FIELD, number);
        }
    }
    free(value);
    free(key);
}
