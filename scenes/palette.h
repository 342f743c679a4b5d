/* The one colour language of scenes and panels: computing is calm, MPI is amber, waiting is the one hot colour. They
 * differ in lightness as well as in hue, for colour-blind eyes. */
#pragma once

#include "reduce/query/query.h"
#include "scenes/graph.h"

/* Dark or light, with the paints that the user has given the states. It is one number below 1 << RS_THEME_BITS, so that
 * a stamp or a request's manner can hold it. */
typedef uint32_t rs_theme;

enum { RS_THEME_DARK, RS_THEME_LIGHT, RS_THEME_BASES, RS_THEME_BITS = 17 };

/* What a rank is doing, as a legend lists it and a cell shares it out. */
typedef enum rs_state {
    RS_STATE_COMPUTING,
    RS_STATE_MPI,
    RS_STATE_WAITING,
    RS_STATE_UNRECORDED,
    RS_STATES,
} rs_state;

enum { RS_RAMP_STOPS = 5 };

typedef struct rs_palette {
    rs_color background; /* of a scene */
    rs_color surface;    /* of panels, plates and the ground */
    rs_color rule;       /* grid lines and borders */
    rs_color text;
    rs_color faint_text;
    rs_color accent;  /* of controls */
    rs_color outline; /* of the selection and the playhead */
    rs_color message;
    rs_color abnormal;
    rs_color caution;
    rs_color muted; /* what the legend has switched off, or a filter leaves out */
    rs_color states[RS_STATES];
    rs_color tones[2];  /* computing runs from one to the other */
    rs_color caused[2]; /* waiting caused: some, and the most */
    rs_color ramp[RS_RAMP_STOPS];
    rs_color path;  /* the critical path */
    rs_color chain; /* from a wait to its cause */
} rs_palette;

const rs_palette *rs_palette_fill(rs_palette *palette, rs_theme theme);

/* It lasts until the end of the caller's block. */
#define rs_palette_of(theme) rs_palette_fill(&(rs_palette){0}, theme)

/* RS_THEME_DARK or RS_THEME_LIGHT, without the paints. */
rs_theme rs_theme_base(rs_theme theme);
rs_theme rs_theme_with_base(rs_theme theme, rs_theme base);

/* A colour that a state can be given, with a shade for each base. Paint 0 is the state's own colour. */
enum { RS_PAINTS = 14 };

/* "default", "green". */
const char *rs_paint_name(unsigned paint);
rs_color rs_paint_color(unsigned paint, rs_theme theme); /* not of paint 0 */
unsigned rs_theme_paint(rs_theme theme, rs_state state);
rs_theme rs_theme_painted(rs_theme theme, rs_state state, unsigned paint);

/* The legend's word for it: "Waiting". */
const char *rs_state_name(rs_state state);
rs_state rs_state_of(rs_activity activity);

/* `hidden` has bit 1 << state set for each state that is switched off. A tone matters only to computing. */
rs_color rs_palette_state(const rs_palette *palette, unsigned hidden, rs_state state, float tone);

/* The colours of a cell's states mixed by their shares. Its alpha is the share in which the ranks were running.
 * What a filter keeps counts for far more than what it mutes, so that a rare event shows. */
rs_color rs_palette_cell(const rs_palette *palette, unsigned hidden, const rs_cell *cell);
void rs_palette_cells(const rs_palette *palette, unsigned hidden, const rs_cell *cells, size_t count, rs_color *colors);

/* The ramp for magnitudes, from 0 to 1: from calm to hot, with evenly changing lightness. NAN gives the muted colour.
 */
rs_color rs_palette_ramp(const rs_palette *palette, float share);

/* `share` of the way from one to the other. */
rs_color rs_color_mix(rs_color one, rs_color other, float share);
rs_color rs_color_faded(rs_color color, float opacity);

/* Black or white, whichever reads better on `ground`. */
rs_color rs_color_ink(rs_color ground);
