/* The scenes, and the stage that shows them: from the viewing state and a trace's answers to a graph, and from the
 * mouse back to the viewing state. No toolkit and no graphics calls. One thread uses a stage. */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/glow.h"
#include "scenes/view.h"
#include "scenes/visitor.h"

typedef struct rs_scene {
    const char *name;     /* for --scene */
    const char *title;    /* "Terrain" */
    const char *question; /* that it answers */
    bool spatial;         /* seen through the camera */
    unsigned channels;    /* bit 1 << rs_channel for each that a metric can be bound to */
    float first_turn;     /* radians: of its first camera about the vertical, from looking along -z */
    float first_tilt;     /* and above the ground */
    const struct rs_scene_methods *methods;
    const struct rs_chart *chart; /* null unless it is one of rs_charts */
    const rs_option *options;     /* a chart's own; may be null. Each that lists its words is a menu in the window */
    const char *const *zooms;     /* those of the options that zoom it, ending with null; may be null */
    bool follows_ranks;           /* a chart shows the ranks in sight, and does not sum all that are chosen */
} rs_scene;

/* In the order of the keys 1, 2, ...; ends with null. */
extern const rs_scene *const rs_scenes[];
extern const rs_scene rs_scene_timeline;
extern const rs_scene rs_scene_terrain;
extern const rs_scene rs_scene_tunnel;
extern const rs_scene rs_scene_topology;
extern const rs_scene rs_scene_scatter;
extern const rs_scene rs_scene_logical;

/* Flat scenes that sum up the visible time, and are shown beside the others. Ends with null. */
extern const rs_scene *const rs_charts[];

/* A scene or a chart. Fails as wrong usage, naming those that there are. */
const rs_scene *rs_scene_find(const char *name, rs_error *error);

typedef struct rs_stage rs_stage;

/* All of it must outlive the stage. */
typedef struct rs_stage_parameters {
    const rs_source *source;
    const rs_rank_set *ranks;
    rs_asker *asker; /* the caller begins its frames */
    rs_ruler ruler;
    const struct rs_pair *pair; /* null unless there is a second run to compare with */
} rs_stage_parameters;

rs_stage *rs_stage_create(const rs_stage_parameters *parameters);
void rs_stage_destroy(rs_stage **stage);

/* The words of a tour, in a band below the scene. The band's size does not depend on them. */
typedef struct rs_narration {
    const char *title; /* printable UTF-8, and may be empty. Null leaves the band out */
    const char *text;
    float opacity;  /* of the words */
    float veil;     /* how far the scene has faded away, between two that cannot be travelled between */
    float progress; /* through the tour, from 0 to 1 */
    float spared;   /* points at the right of the title's line, for a window's buttons */
} rs_narration;

/* In pixels, at the bottom of a picture of that height and scale. */
float rs_narration_band(float height, float scale);

/* The picture that is wanted. */
typedef struct rs_frame {
    uint32_t width; /* device pixels, as are all positions here */
    uint32_t height;
    float scale; /* device pixels to a point; 0 means 1 */
    bool moving; /* the window or the camera is changing, so coarse geometry will do */
                 /* How many times as much geometry as software rendering on two cores can draw in time; 0 means 1. */
    float detail;
    bool legend;
    bool playhead;
    bool map;           /* a small one of where the camera and the window are, in a spatial scene */
    const char *title;  /* the trace's name, for a heading; null leaves the heading out */
    bool bare;          /* of the heading only the caveat is left, for a figure that gets a caption of its own */
    const char *caveat; /* may be null or empty */
    rs_pick hover;      /* gets a light mark */
    rs_narration narration;
    const rs_glows *glows; /* may be null */
    bool gutter;           /* a timeline leaves room for brackets even if it has none, to line up with another */
    bool paired; /* a timeline shares its time axis with another, so its plot keeps its width whatever it shows */
    const rs_visitor *visitor; /* in place of a spatial scene's camera; may be null */
} rs_frame;

/* Valid until the next build. Costs pixels, not events, and waits only if the asker does. */
const rs_graph *rs_stage_build(rs_stage *stage, const rs_view *view, const rs_frame *frame);

/* What follows refers to the picture last built, and may be called at any point of the asker's frame. */

typedef enum rs_input_kind {
    RS_INPUT_WHEEL,
    RS_INPUT_DRAG,
    RS_INPUT_CLICK,
    RS_INPUT_DOUBLE_CLICK,
    RS_INPUT_FLY,
    RS_INPUT_DROP, /* the end of a drag, in a flat scene */
} rs_input_kind;

typedef struct rs_input {
    rs_input_kind kind;
    float x; /* the pointer, from the picture's top left corner */
    float y;
    float notches; /* of the wheel; positive away from the user, which zooms in */
    float moved_x; /* of a drag, since its last input */
    float moved_y;
    float pressed_x; /* where the drag began */
    float pressed_y;
    rs_point flown; /* seconds at full speed: to the right, upward and ahead. It begins a flight */

    bool alternate; /* Shift or Ctrl is held, or the button is not the first */
} rs_input;

void rs_stage_input(rs_stage *stage, rs_view *view, const rs_input *given);
rs_pick rs_stage_pick(const rs_stage *stage, float x, float y);

/* What a ray meets in a spatial scene, and where. */
rs_pick rs_stage_point(rs_stage *stage, rs_ray ray, rs_point *at);

/* False for a flat scene, and for one that has nothing to show yet. */
bool rs_stage_bulk(const rs_stage *stage, rs_bulk *bulk);

/* What the mouse does there, in one constant line. */
const char *rs_stage_hint(const rs_stage *stage, float x, float y);

/* The heading of the ranks' labels, where a click should offer their orders. Empty if there is none. */
rs_box rs_stage_corner(const rs_stage *stage);

/* A chart's figures, in the order in which its table shows them. The rows last as long as the asker's frame. */
typedef struct rs_figures {
    const rs_table *table; /* null in a scene, and before the first answer */
    const uint32_t *order; /* of the rows */
    bool stale;            /* they are not yet about the visible time */
    const char *unheeded;  /* null, or a sentence about an option that had no effect. It may be any bytes */
} rs_figures;

rs_figures rs_stage_figures(const rs_stage *stage);

/* The time that a selected thing takes up. False until the asker knows, and if nothing is there. */
bool rs_stage_extent(rs_stage *stage, const rs_pick *selection, rs_window *extent);

/* The region of a selected call or abnormal visit. RS_NONE for anything else, and until the asker knows. */
uint32_t rs_stage_region(rs_stage *stage, const rs_pick *selection);

/* Zooms to the selection, if there is one. */
void rs_stage_frame_selection(rs_stage *stage, rs_view *view);

enum { RS_DESCRIPTION_FACTS = 12 + RS_PICK_NOTES, RS_DESCRIPTION_TEXT_SIZE = 128 };

typedef struct rs_fact {
    char name[sizeof(rs_note){0}.name];
    char value[RS_DESCRIPTION_TEXT_SIZE];
} rs_fact;

/* For a tooltip or the selection panel. The texts are valid UTF-8 without control characters. */
typedef struct rs_description {
    char title[RS_DESCRIPTION_TEXT_SIZE]; /* empty if nothing is picked */
    rs_color color;
    size_t fact_count;
    rs_fact facts[RS_DESCRIPTION_FACTS];
} rs_description;

typedef enum rs_pick_role { RS_PICK_HOVERED, RS_PICK_SELECTED } rs_pick_role;

/* Exact values. Until the asker has them it tells only the place. Each role keeps one question open. */
rs_description rs_stage_describe(rs_stage *stage, const rs_view *view, const rs_pick *pick, rs_pick_role role);

typedef enum rs_legend_shape {
    RS_LEGEND_SWATCH,
    RS_LEGEND_LINE,
    RS_LEGEND_DIAMOND,
    RS_LEGEND_RAMP,
    RS_LEGEND_KNOT, /* a dot on an upright line */
} rs_legend_shape;

typedef struct rs_legend_entry {
    char name[RS_DESCRIPTION_TEXT_SIZE]; /* printable UTF-8 */
    const char *meaning;                 /* one constant line */
    rs_color colors[2];                  /* a swatch that runs from one to the other */
    rs_state state;                      /* for rs_view_toggle_state; RS_STATES if the entry is no state */
    bool hidden;
    rs_legend_shape shape;
    unsigned overlay; /* the bit of the view's hidden_overlays that it stands for, or 0 */
} rs_legend_entry;

enum { RS_LEGEND_ENTRIES = 16 + RS_DYE_LIMIT };

typedef struct rs_legend {
    size_t count;
    rs_legend_entry entries[RS_LEGEND_ENTRIES];
} rs_legend;

/* A scale in it is that of the scene's last picture. */
rs_legend rs_stage_legend(const rs_stage *stage, const rs_view *view);

/* For sound, in a spatial scene's world. */
typedef struct rs_soundscape {
    rs_point listener;
    rs_point forward;
    rs_point up;
    float size; /* the longest side of the box that holds the data */
    float lens; /* the tangent of the angle from the picture's middle to its nearer edge; 0 in a headset */
    const rs_rank_set *ranks;
    rs_positions shown;
} rs_soundscape;

/* False for a flat scene, where the first rank is at the left and the last at the right. */
bool rs_stage_soundscape(const rs_stage *stage, rs_soundscape *soundscape);

/* Where a spatial scene draws the rank at the playhead. False if it does not. */
bool rs_stage_locate(const rs_stage *stage, uint32_t rank, rs_point *at);
