/* A stage on a halo exchange of tools/halo_otf2.c, with no graphics. */
#pragma once

#include "scenes/scene.h"
#include "tests/support/script.h"

typedef struct fixture {
    rs_source *source;
    rs_rank_set ranks;
    rs_asker *asker;
    rs_stage *stage;
    rs_view view;
    rs_frame frame;
    const rs_graph *graph;
} fixture;

/* `words` are the tool's after the folder: "16 40 slow=3:50". Builds a first picture of 1280x720. */
void fixture_open(fixture *self, const rs_scene *scene, const char *words);

/* The same on any trace. It takes over the source. */
void fixture_show(fixture *self, const rs_scene *scene, rs_source *source, rs_window window);

/* The timeline of a script, with no rank expanded. */
void fixture_show_script(fixture *self, script *run, rs_window window);
void fixture_close(fixture *self);

void fixture_build(fixture *self);

/* Gives the input, lets the camera come to rest and builds again. */
void fixture_input(fixture *self, rs_input input);

/* The first of that name and kind, or null. */
const rs_node *fixture_node(const fixture *self, const char *name, rs_node_kind kind);

/* The first text in the nodes of that name that holds `part`, or null. */
const rs_text *fixture_text(const fixture *self, const char *name, const char *part);

/* A point within that text, which must be there, and an input at that point. */
rs_point fixture_words(const fixture *self, const char *name, const char *part);
void fixture_press(fixture *self, const char *name, const char *part, rs_input_kind kind);

/* The middle of a row of the timeline at that time, while no rank is expanded. */
rs_point fixture_spot(const fixture *self, uint32_t position, rs_time time);

/* The pixel of a point in a spatial scene's world, and what a click there picks. */
rs_point fixture_project(const fixture *self, rs_point at);
rs_pick fixture_pick(const fixture *self, rs_point at);

rs_description fixture_describe(fixture *self, rs_pick pick);

/* Empty if there is no such fact. */
const char *fact_of(const rs_description *description, const char *name);

/* Every character is 0.55 em wide. */
extern const rs_ruler even_ruler;
