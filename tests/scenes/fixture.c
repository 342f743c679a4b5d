#include "tests/scenes/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/text.h"
#include "scenes/space/orbit.h"
#include "tests/support/halo.h"

static float measure(void *context, const char *text, rs_font_style style)
{
    return 0.55F * style.size * (float)rs_text_length(text);
}

const rs_ruler even_ruler = {measure};

void fixture_open(fixture *self, const rs_scene *scene, const char *words)
{
    halo run = halo_open(words);
    fixture_show(self, scene, run.source, run.work);
}

void fixture_show(fixture *self, const rs_scene *scene, rs_source *source, rs_window window)
{
    rs_rank_set ranks = rs_rank_set_all(rs_source_summary(source)->rank_count);
    *self = (fixture){.source = source, .ranks = ranks, .frame = {.width = 1280, .height = 720}};
    self->asker = rs_asker_create(&(rs_asker_parameters){.source = self->source, .blocking = true});
    self->stage = rs_stage_create(&(rs_stage_parameters){self->source, &self->ranks, self->asker, even_ruler});
    self->view = rs_view_of(scene, window, ranks.count);
    fixture_build(self);
}

void fixture_show_script(fixture *self, script *run, rs_window window)
{
    script_open(run, NULL);
    fixture_show(self, &rs_scene_timeline, run->source, window);
    run->source = NULL;
    self->view.expanded.chosen = true;
    fixture_build(self);
}

void fixture_close(fixture *self)
{
    rs_stage_destroy(&self->stage);
    rs_asker_destroy(&self->asker);
    rs_source_destroy(&self->source);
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

rs_point fixture_words(const fixture *self, const char *name, const char *part)
{
    const rs_text *text = fixture_text(self, name, part);
    cr_assert(text, "%s", part);
    return (rs_point){text->anchor.x + (text->align > 0 ? -1.0F : 1.0F), text->anchor.y};
}

void fixture_press(fixture *self, const char *name, const char *part, rs_input_kind kind)
{
    rs_point at = fixture_words(self, name, part);
    fixture_input(self, (rs_input){kind, at.x, at.y});
}

rs_point fixture_spot(const fixture *self, uint32_t position, rs_time time)
{
    rs_box plot = fixture_node(self, "grid", RS_NODE_IMAGE)->clip;
    rs_window window = self->view.window;
    rs_positions shown = rs_view_positions(&self->view);
    float across = (float)(time - window.from) / (float)(window.to - window.from);
    float down = ((float)(position - shown.first) + 0.5F) / (float)shown.count;
    return (rs_point){plot.left + across * (plot.right - plot.left), plot.top + down * (plot.bottom - plot.top)};
}

rs_point fixture_project(const fixture *self, rs_point at)
{
    mat4s view;
    mat4s projection;
    memcpy(view.raw, self->graph->eye.view, sizeof view.raw);
    memcpy(projection.raw, self->graph->eye.projection, sizeof projection.raw);
    rs_orbit orbit = {.transform = glms_mat4_mul(projection, view),
                      .width = (float)self->graph->width,
                      .height = (float)self->graph->height};
    return rs_orbit_project(&orbit, at);
}

rs_pick fixture_pick(const fixture *self, rs_point at)
{
    rs_point pixel = fixture_project(self, at);
    return rs_stage_pick(self->stage, pixel.x, pixel.y);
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
