#include "app/export/paper.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "app/export/easel.h"
#include "app/export/inscriptions.h"
#include "app/export/shapes.h"
#include "base/file.h"
#include "render3d/renderer.h"

static const rs_size DEFAULT_SIZE = {800, 450};
static const double PDF_POINTS_A_UNIT = 0.75;

/* Print is finer than a screen, so a figure that is not large itself is built with more pixels than it has units. */
enum { FINENESS = 2, LONGEST_REFINED_SIDE = 2048 };

static const char SVG_END[] = "</svg>";

/* A picture that has been built. */
typedef struct original {
    rs_frame frame;
    uint32_t fineness;
    rs_arena texts;
    rs_typeface *typeface;
    rs_easel *easel; /* for a spatial scene, which also owns the tableau */
    rs_asker *asker; /* for a flat one */
    rs_tableau *tableau;
    rs_image world;
    rs_inscriptions inscriptions;
} original;

static void choose_frame(original *self, const rs_study *study, const rs_picture *picture)
{
    rs_size size = picture->size.width ? picture->size : DEFAULT_SIZE;
    self->fineness = RS_MAX(size.width, size.height) <= LONGEST_REFINED_SIDE ? FINENESS : 1;
    self->frame = rs_picture_frame(study, size, &self->texts);
    self->frame.playhead = picture->has_playhead;
    self->frame.bare = picture->bare;
    self->frame.width *= self->fineness;
    self->frame.height *= self->fineness;
    self->frame.detail *= (float)self->fineness;
    /* Type does not shrink in a small figure, which is printed at its own size. */
    self->frame.scale = fmaxf(self->frame.scale, 1) * (float)self->fineness;
}

static bool build_spatial(original *self, const rs_study *study, const rs_picture *picture, rs_error *error)
{
    self->easel = rs_easel_create(study, &self->frame, error);
    if (!self->easel)
        return false;
    self->tableau = rs_easel_tableau(self->easel);
    rs_tableau_keep_to_world(self->tableau);
    if (picture->second)
        rs_tableau_pair(self->tableau, study, picture->second);
    return rs_easel_draw(self->easel, &picture->view, &self->world, error);
}

static bool build_flat(original *self, const rs_study *study, const rs_picture *picture, rs_error *error)
{
    self->asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .blocking = true});
    self->tableau = rs_tableau_create_undrawn(study, self->asker, rs_typeface_ruler(self->typeface));
    if (picture->second)
        rs_tableau_pair(self->tableau, study, picture->second);
    rs_tableau_build(self->tableau, &picture->view, &self->frame);
    const rs_error *failure = rs_tableau_error(self->tableau);
    if (failure)
        *error = *failure;
    return !failure;
}

static bool build(original *self, const rs_study *study, const rs_picture *picture, rs_error *error)
{
    choose_frame(self, study, picture);
    self->typeface = rs_typeface_create(error);
    if (!self->typeface || !(picture->view.scene->spatial ? build_spatial : build_flat)(self, study, picture, error))
        return false;
    rs_tableau_pane pane;
    for (size_t index = 0; rs_tableau_pane_at(self->tableau, index, &pane); index++)
        rs_inscriptions_add(&self->inscriptions, pane.graph, (float)pane.top, self->typeface);
    return true;
}

static void release(original *self)
{
    RS_ARRAY_RELEASE(self->inscriptions);
    if (!self->easel)
        rs_tableau_destroy(&self->tableau);
    rs_asker_destroy(&self->asker);
    rs_easel_destroy(&self->easel);
    rs_typeface_destroy(&self->typeface);
    rs_arena_release(&self->texts);
}

/* `world` holds the whole picture, and is empty for a flat one. */
static void draw_pane(cairo_t *cairo, rs_tableau_pane pane, const rs_image *world)
{
    const rs_graph *graph = pane.graph;
    rs_box whole = {0, 0, (float)graph->width, (float)graph->height};
    cairo_save(cairo);
    cairo_translate(cairo, 0, pane.top);
    rs_shapes_fill_box(cairo, whole, graph->background);
    if (rs_graph_has_world(graph)) {
        rs_box box = {0, -(float)pane.top, (float)world->width, (float)(world->height - pane.top)};
        rs_shapes_draw_image(cairo, world, box, whole);
    } else {
        rs_shapes_draw_layer(cairo, graph, RS_LAYER_BACKING);
    }
    rs_shapes_draw_layer(cairo, graph, RS_LAYER_SCREEN);
    cairo_restore(cairo);
}

static cairo_status_t take_bytes(void *stream, const unsigned char *bytes, unsigned int size)
{
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *create_surface(const original *self, rs_paper_format format, double pixel, FILE *stream)
{
    double width = self->frame.width * pixel;
    double height = self->frame.height * pixel;
    if (format == RS_PAPER_SVG) {
        cairo_surface_t *surface = cairo_svg_surface_create_for_stream(take_bytes, stream, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        return surface;
    }
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(take_bytes, stream, width, height);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Rankscape " RS_VERSION);
    return surface;
}

static cairo_status_t draw(const original *self, rs_paper_format format, FILE *stream)
{
    double pixel = (format == RS_PAPER_PDF ? PDF_POINTS_A_UNIT : 1) / self->fineness;
    cairo_surface_t *surface = create_surface(self, format, pixel, stream);
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, pixel, pixel);
    rs_tableau_pane pane;
    for (size_t index = 0; rs_tableau_pane_at(self->tableau, index, &pane); index++)
        draw_pane(cairo, pane, &self->world);
    if (format == RS_PAPER_PDF)
        rs_inscriptions_draw(&self->inscriptions, cairo, self->typeface);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

/* Cairo turns the letters of an SVG into outlines, so its words are put in afterwards, before the closing tag. */
static void inscribe_svg(const original *self, FILE *stream, char *const *bytes)
{
    fflush(stream);
    fseek(stream, strrchr(*bytes, *SVG_END) - *bytes, SEEK_SET);
    rs_inscriptions_print_svg(&self->inscriptions, stream, 1.0 / self->fineness);
    fprintf(stream, "%s\n", SVG_END);
}

static bool write_original(const original *self, rs_paper_format format, const rs_output *output, rs_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return rs_fail_errno(error, "cannot write %s", output->path);
    cairo_status_t status = draw(self, format, stream);
    if (status == CAIRO_STATUS_SUCCESS && format == RS_PAPER_SVG)
        inscribe_svg(self, stream, &bytes);
    bool whole = !ferror(stream);
    whole = fclose(stream) == 0 && whole;
    bool written =
        (status == CAIRO_STATUS_SUCCESS || rs_fail(error, "cannot draw %s: %s. Try a smaller --size, or a .png file",
                                                   output->path, cairo_status_to_string(status))) &&
        ((whole && rs_file_write(output->descriptor, bytes, size)) ||
         rs_fail(error, "cannot write %s: %s. Make room there, or name a file on another disk", output->path,
                 strerror(errno)));
    free(bytes);
    return written;
}

bool rs_paper_write(const rs_study *study, const rs_picture *picture, rs_paper_format format, const char *path,
                    rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    original built = {0};
    bool written = output && build(&built, study, picture, error) && write_original(&built, format, output, error) &&
                   rs_output_commit(output, error);
    if (written)
        rs_tableau_say_unheeded(built.tableau);
    release(&built);
    rs_output_destroy(&output);
    return written;
}
