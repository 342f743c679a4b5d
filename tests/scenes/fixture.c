#include "tests/scenes/fixture.h"

#include <criterion/criterion.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static float measure(void *context, const char *text, rs_font_style style)
{
    return 0.55F * style.size * (float)rs_text_length(text);
}

const rs_ruler even_ruler = {measure};

static void run(char *command)
{
    cr_assert_eq(system(command), 0, "%s", command);
    free(command);
}

void fixture_open(fixture *self, const rs_scene *scene, const char *words)
{
    *self = (fixture){.folder = "/tmp/rankscape-scenes-XXXXXX", .frame = {.width = 1280, .height = 720}};
    char program[PATH_MAX] = "";
    cr_assert_gt(readlink("/proc/self/exe", program, sizeof program - 1), 0);
    cr_assert_not_null(mkdtemp(self->folder));
    run(rs_text_new("ASAN_OPTIONS=detect_leaks=0 '%s/halo_otf2' %s/trace %s >/dev/null", dirname(program), self->folder,
                    words));

    rs_error error = {0};
    char *path = rs_text_new("%s/trace/traces.otf2", self->folder);
    self->source = rs_source_open(path, &(rs_store_options){.index_folder = self->folder}, NULL, &error);
    free(path);
    cr_assert_not_null(self->source, "%s", error.message);
    const rs_summary *summary = rs_source_summary(self->source);
    self->ranks = rs_rank_set_all(summary->rank_count);
    self->asker = rs_asker_create(&(rs_asker_parameters){.source = self->source, .blocking = true});
    self->stage = rs_stage_create(&(rs_stage_parameters){self->source, &self->ranks, self->asker, even_ruler});
    self->view = rs_view_of(scene, (rs_window){summary->init, summary->finalize}, summary->rank_count);
    fixture_build(self);
}

void fixture_close(fixture *self)
{
    rs_stage_destroy(&self->stage);
    rs_asker_destroy(&self->asker);
    rs_source_destroy(&self->source);
    run(rs_text_new("rm -r %s", self->folder));
}

void fixture_build(fixture *self)
{
    rs_asker_begin_frame(self->asker);
    self->graph = rs_stage_build(self->stage, &self->view, &self->frame);
    const rs_error *error = rs_asker_error(self->asker);
    cr_assert_null(error, "%s", error ? error->message : "");
}

void fixture_input(fixture *self, rs_input input)
{
    rs_stage_input(self->stage, &self->view, &input);
    rs_view_advance(&self->view, 10 * RS_SECOND);
    fixture_build(self);
}

const rs_node *fixture_node(const fixture *self, const char *name, rs_node_kind kind)
{
    for (size_t index = 0; index < self->graph->nodes.count; index++) {
        const rs_node *node = &self->graph->nodes.items[index];
        if (node->kind == kind && strcmp(node->name, name) == 0)
            return node;
    }
    return NULL;
}

const rs_text *fixture_text(const fixture *self, const char *name, const char *part)
{
    for (size_t index = 0; index < self->graph->nodes.count; index++) {
        const rs_node *node = &self->graph->nodes.items[index];
        for (size_t number = 0; strcmp(node->name, name) == 0 && number < node->texts.count; number++)
            if (strstr(node->texts.items[number].text, part))
                return &node->texts.items[number];
    }
    return NULL;
}

rs_description fixture_describe(fixture *self, rs_pick pick)
{
    return rs_stage_describe(self->stage, &self->view, &pick, RS_PICK_HOVERED);
}

const char *fact_of(const rs_description *description, const char *name)
{
    for (size_t index = 0; index < description->fact_count; index++)
        if (strcmp(description->facts[index].name, name) == 0)
            return description->facts[index].value;
    return "";
}
