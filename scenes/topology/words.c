/* What the topology says: how the ranks are placed, and which of them stand out. */
#include "scenes/ticks.h"
#include "scenes/topology/topology.h"

enum { CALL_OUT_STEM = 30, OTHER_STEM = 20, MOST_NAMED = 4, NODE_NAME_SIZE = 32 };

static const char *grid_words(const rs_site *site, rs_arena *texts)
{
    const rs_grid_shape *shape = &site->plan.shape;
    const char *sizes = "";
    for (uint32_t dimension = 0; dimension < shape->dimensions; dimension++)
        sizes = rs_arena_format(texts, "%s%s%s", sizes, dimension ? " × " : "",
                                rs_label_count(shape->sizes[dimension]).text);
    const char *kind = shape->dimensions > 1
                           ? rs_arena_format(texts, "%s grid", sizes)
                           : rs_arena_format(texts, "%s of %s", shape->periodic ? "Ring" : "Line", sizes);
    const char *words = rs_arena_format(texts, "%s, %s%s", kind,
                                        site->plan.declared ? "declared by the program" : "inferred from messages",
                                        site->form == RS_SITE_FOLDED ? ", folded to and fro" : "");
    if (!rs_site_is_layered(site))
        return words;
    return rs_arena_format(texts, "%s, %s %s = %u", words,
                           site->layer + 1 < site->sizes[RS_UPWARD] ? "cut open at" : "topped by",
                           rs_site_dimension_name(site, RS_UPWARD), site->layer);
}

static const char *layout_words(const rs_site *site, rs_arena *texts)
{
    const rs_floor_plan *plan = &site->plan;
    if (plan->placing == RS_PLACING_GRID)
        return grid_words(site, texts);
    const char *why = plan->all_links == 0 && site->wanted != RS_PLACING_NODE
                          ? ", as there are no point-to-point messages"
                      : site->wanted != plan->placing ? ", as no grid fits the messages"
                                                      : "";
    if (plan->placing == RS_PLACING_GRAPH)
        return rs_arena_format(texts, "Each rank near those it talks to%s", why);
    if (plan->nodes.count == 1)
        return rs_arena_format(texts, "In rank order on one node%s", why);
    return rs_arena_format(texts, "Grouped by %s nodes%s", rs_label_count(plan->nodes.count).text, why);
}

/* The fullest wording that fits the width, which may be none. */
static const char *load_words(const rs_topology *topology, const rs_shot *shot, float width)
{
    rs_canvas *canvas = shot->canvas;
    const rs_loads *loads = &topology->loads;
    rs_label share = rs_label_share(loads->typical);
    const char *caveat = topology->crowded ? ". Not all messages are shown" : "";
    const char *wordings[] = {
        rs_arena_format(&canvas->texts, "From %s to %s the typical rank computes %s of the time%s",
                        rs_label_within(loads->time.from, shot->view->window).text,
                        rs_label_within(loads->time.to, shot->view->window).text, share.text, caveat),
        rs_arena_format(&canvas->texts, "The typical rank computes %s of the time%s", share.text, caveat),
        rs_arena_format(&canvas->texts, "Typical load %s%s", share.text, caveat),
    };
    for (size_t index = 0; index < RS_COUNT(wordings); index++)
        if (rs_canvas_measure(canvas, wordings[index], rs_canvas_type(canvas, RS_TEXT_BODY)) <= width)
            return wordings[index];
    return "";
}

void rs_topology_write_heading(const rs_topology *topology, const rs_shot *shot, rs_box line)
{
    rs_canvas *canvas = shot->canvas;
    const char *layout = topology->site.seats ? layout_words(&topology->site, &canvas->texts) : "Placing the ranks…";
    rs_font_style strong = rs_canvas_type(canvas, RS_TEXT_STRONG);
    rs_point at = {line.left, roundf((line.top + line.bottom) / 2)};
    rs_canvas_group(canvas, "layout", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    rs_canvas_write(canvas, rs_canvas_fit(canvas, layout, strong, line.right - at.x), at, 0, RS_TEXT_STRONG,
                    canvas->palette->text);
    if (!topology->loads.now)
        return;
    at.x += rs_canvas_measure(canvas, layout, strong) + strong.size;
    rs_canvas_write(canvas, load_words(topology, shot, line.right - at.x), at, 0, RS_TEXT_BODY,
                    canvas->palette->faint_text);
}

/* "Rank 37 at (2, 5)", "Rank 37 on node2". */
static const char *address_of(const rs_topology *topology, const rs_shot *shot, uint32_t rank)
{
    const rs_source *source = shot->trace->source;
    rs_arena *texts = &shot->canvas->texts;
    const rs_floor_plan *plan = &topology->site.plan;
    char node[NODE_NAME_SIZE];
    rs_name_clean(node, sizeof node, rs_source_location(source, rs_source_rank(source, rank).first_location).node);
    if (plan->placing == RS_PLACING_GRID && (plan->shape.dimensions > 1 || plan->cells[rank] != rank))
        return rs_arena_format(texts, "Rank %u at %s", rank, rs_site_coordinates(&topology->site, rank).text);
    return plan->nodes.count > 1 && *node ? rs_arena_format(texts, "Rank %u on %s", rank, node)
                                          : rs_arena_format(texts, "Rank %u", rank);
}

/* The top of the rank's blocks in the stack, or its foot if it has none. */
static rs_time last_loaded(const rs_topology *topology, uint32_t rank)
{
    rs_time last = topology->window.from;
    for (size_t index = 0; topology->stacked && index < topology->loads.episodes.count; index++) {
        const rs_episode *episode = &topology->loads.episodes.items[index];
        last = episode->rank == rank && !episode->waits ? RS_MAX(last, episode->time.to) : last;
    }
    return last;
}

static void name_rank(rs_topology *topology, const rs_shot *shot, uint32_t rank, bool at_fault)
{
    rs_canvas *canvas = shot->canvas;
    rs_space *space = &topology->space;
    const rs_loads *loads = &topology->loads;
    const rs_load *load = rs_loads_of(loads, rank);
    rs_point at;
    if (!load || !rs_space_locate(space, rank, last_loaded(topology, rank), &at) ||
        (!at_fault && rs_space_hides(space, at)))
        return;
    const char *text = address_of(topology, shot, rank);
    if (load->height >= RS_NAMED_HEIGHT && !topology->stacked)
        text = rs_arena_format(&canvas->texts, "%s: %s%s", text, rs_loads_label(loads, load->value).text,
                               loads->of_excess ? " load" : "");
    else if (at_fault)
        text = rs_arena_format(&canvas->texts, "%s causes %s of the waiting", text,
                               rs_label_share(shot->blame.share).text);
    rs_space_flag(space, canvas, at, at_fault ? CALL_OUT_STEM : OTHER_STEM, text, canvas->palette->caused[at_fault]);
}

/* Names the rank at fault and the tall columns, unless those are so many that none stands out. */
void rs_topology_call_out(rs_topology *topology, const rs_shot *shot)
{
    if (shot->view->discreet)
        return;
    const rs_loads *loads = &topology->loads;
    uint32_t tall[MOST_NAMED + 1];
    size_t count = 0;
    uint32_t culprit = shot->blame.stands_out ? shot->blame.culprit : RS_NONE;
    bool culprit_is_tall = false;
    for (size_t index = 0; index < loads->raised.count && count <= MOST_NAMED && !topology->stacked; index++) {
        uint32_t rank = loads->raised.items[index];
        if (rs_loads_of(loads, rank)->height >= RS_NAMED_HEIGHT) {
            culprit_is_tall |= rank == culprit;
            tall[count++] = rank;
        }
    }
    count = count > MOST_NAMED ? 0 : count;
    rs_canvas_group(shot->canvas, "call-out", RS_LAYER_SCREEN, topology->space.scenery.area);
    /* At the playhead, the window's culprit gives way to those who are slow now. */
    if (culprit != RS_NONE && (culprit_is_tall || count == 0 || !loads->at_playhead))
        name_rank(topology, shot, culprit, true);
    for (size_t index = 0; index < count; index++)
        if (tall[index] != culprit)
            name_rank(topology, shot, tall[index], false);
}
