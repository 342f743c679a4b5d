#include "scenes/tour/notation.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "reduce/ranges.h"

static const float RADIANS_A_DEGREE = (float)M_PI / 180;

/* Numbers with commas between them. Returns how many, or 0 if the text is anything else or has too many. */
static size_t read_numbers(const char *text, float *numbers, size_t most)
{
    for (size_t count = 0; count < most; count++) {
        char *end;
        numbers[count] = (float)rs_settings_decimal(text, &end);
        if (end == text || !isfinite(numbers[count]))
            return 0;
        end += strspn(end, " ");
        if (*end != ',')
            return *end ? 0 : count + 1;
        text = end + 1;
    }
    return 0;
}

static bool read_angles(rs_view *view, const char *text)
{
    float numbers[3] = {0, 0, 1};
    size_t count = read_numbers(text, numbers, RS_COUNT(numbers));
    if (count < 2 || numbers[2] <= 0)
        return false;
    rs_camera *goal = &view->camera_goal;
    goal->turn = numbers[0] * RADIANS_A_DEGREE - view->scene->first_turn;
    goal->tilt = numbers[1] * RADIANS_A_DEGREE - view->scene->first_tilt;
    goal->closeness = count == 3 ? log2f(numbers[2]) : goal->closeness;
    return true;
}

bool rs_camera_read(rs_view *view, const char *text)
{
    rs_camera_mode mode = rs_view_camera_mode(view);
    bool known = read_angles(view, text);
    for (rs_viewpoint viewpoint = 0; viewpoint < RS_VIEWPOINTS; viewpoint++) {
        if (strcmp(text, rs_viewpoint_name(viewpoint)) == 0) {
            rs_view_look_from(view, viewpoint);
            known = true;
        }
    }
    for (rs_camera_mode other = 0; other < RS_CAMERA_MODES; other++) {
        mode = strcmp(text, rs_camera_mode_name(other)) == 0 ? other : mode;
        known |= strcmp(text, rs_camera_mode_name(other)) == 0;
    }
    rs_view_set_camera_mode(view, mode);
    rs_view_move_camera(view, (rs_camera){0}, false);
    return known;
}

rs_label rs_label_camera(const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    rs_label label;
    snprintf(label.text, sizeof label.text, "%.5g,%.5g,%.5g",
             remainderf((view->scene->first_turn + goal->turn) / RADIANS_A_DEGREE, 360),
             (view->scene->first_tilt + goal->tilt) / RADIANS_A_DEGREE, exp2f(goal->closeness));
    return label;
}

bool rs_target_read(rs_view *view, const char *text)
{
    float place[3];
    if (read_numbers(text, place, RS_COUNT(place)) != RS_COUNT(place))
        return false;
    rs_view_move_camera(view, (rs_camera){.target = {place[0], place[1], place[2]}}, false);
    return true;
}

/* How many members are below the rank. */
static uint32_t positions_before(const rs_rank_set *ranks, uint64_t rank)
{
    uint32_t count = 0;
    while (count < ranks->count && rs_rank_set_at(ranks, count) < rank)
        count++;
    return count;
}

/* From one rank to the other, in the order in which they are shown. Empty if there are no such ranks. */
static rs_positions stretch_of(const rs_rank_set *ranks, rs_range range)
{
    const rs_rank_set *rising = rs_rank_set_rising(ranks);
    uint32_t first = positions_before(rising, range.first);
    uint32_t end = positions_before(rising, RS_MIN(range.last, RS_NONE) + 1);
    if (first >= end)
        return (rs_positions){0};
    uint32_t one = rs_rank_set_position(ranks, rs_rank_set_at(rising, first));
    uint32_t other = rs_rank_set_position(ranks, rs_rank_set_at(rising, end - 1));
    return (rs_positions){RS_MIN(one, other), RS_MAX(one, other) - RS_MIN(one, other) + 1};
}

bool rs_shown_ranks_read(rs_view *view, const rs_rank_set *ranks, const char *text)
{
    rs_ranges ranges = {0};
    bool sound = rs_ranges_parse(&ranges, text) && ranges.count == 1 && ranges.items[0].step == 1;
    rs_positions stretch = sound ? stretch_of(ranks, ranges.items[0]) : (rs_positions){0};
    if (stretch.count > 0)
        rs_view_show_positions(view, stretch);
    RS_ARRAY_RELEASE(ranges);
    return sound;
}

rs_label rs_label_shown_ranks(const rs_view *view, const rs_rank_set *ranks)
{
    rs_positions shown = rs_view_positions(view);
    uint32_t one = rs_rank_set_at(ranks, shown.first);
    uint32_t other = rs_rank_set_at(ranks, shown.first + shown.count - 1);
    rs_label label;
    snprintf(label.text, sizeof label.text, "%u-%u", RS_MIN(one, other), RS_MAX(one, other));
    return label;
}

/* "computing", "mpi", "waiting", "unrecorded". */
static const char *state_word(unsigned state)
{
    static const char *const words[RS_STATES] = {"computing", "mpi", "waiting", "unrecorded"};
    return words[state];
}

/* Steps over the next word of a list. It is empty after the last. */
static rs_label next_word(const char **list, const char *between)
{
    *list += strspn(*list, between);
    size_t length = strcspn(*list, between);
    rs_label word;
    snprintf(word.text, sizeof word.text, "%.*s", (int)length, *list);
    *list += length;
    return word;
}

static bool find_word(const char *word, const char *kind, const char *(*word_of)(unsigned), unsigned count,
                      unsigned *found, rs_error *error)
{
    rs_suggestion suggestion = {.typed = word};
    char all[RS_PAINTS * sizeof(rs_label)] = "";
    for (*found = 0; *found < count; ++*found) {
        if (strcmp(word, word_of(*found)) == 0)
            return true;
        rs_suggestion_offer(&suggestion, word_of(*found));
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", *all ? ", " : "", word_of(*found));
    }
    if (suggestion.best)
        return rs_fail_usage(error, "there is no %s '%s'. Did you mean '%s'?", kind, word, suggestion.best);
    return rs_fail_usage(error, "there is no %s '%s'. Choose among %s", kind, word, all);
}

/* The states, and then the overlays. */
static const char *hidden_word(unsigned number)
{
    static const char *const overlays[RS_OVERLAYS] = {"messages", "collectives"};
    return number < RS_STATES ? state_word(number) : overlays[number - RS_STATES];
}

bool rs_hidden_read(rs_view *view, const char *text, rs_error *error)
{
    for (rs_label word = next_word(&text, ", "); *word.text; word = next_word(&text, ", ")) {
        unsigned number;
        if (!find_word(word.text, "state", hidden_word, RS_STATES + RS_OVERLAYS, &number, error))
            return false;
        if (number < RS_STATES)
            view->hidden |= 1U << number;
        else
            view->hidden_overlays |= 1U << (number - RS_STATES);
    }
    return true;
}

const char *rs_hidden_text(rs_arena *texts, const rs_view *view)
{
    const char *text = "";
    for (unsigned number = 0; number < RS_STATES + RS_OVERLAYS; number++)
        if ((view->hidden | view->hidden_overlays << RS_STATES) & 1U << number)
            text = rs_arena_format(texts, "%s%s%s", text, *text ? "," : "", hidden_word(number));
    return text;
}

/* Steps over "region:NAMES=COLOUR". Names may hold commas, and an equals sign that no letter follows. */
static bool read_dye(rs_dyes *dyes, const char **text, rs_error *error)
{
    int key = (int)strcspn(*text, ":");
    const char *names = *text + key + 1;
    const char *end = strchr(names, '=');
    while (end && !islower((unsigned char)end[1]))
        end = strchr(end + 1, '=');
    if (!end || end == names)
        return rs_fail_usage(error, "'%s' needs a name and a colour, as in region:MPI_Send=green", *text);
    char *term = rs_text_new("%.*s=%.*s", key, *text, (int)(end - names), names);
    *text = end;
    unsigned paint;
    bool read = find_word(next_word(text, ", =").text, "colour", rs_paint_name, RS_PAINTS, &paint, error) &&
                rs_dyes_set(dyes, term, paint, error);
    free(term);
    return read;
}

static bool read_state_paint(rs_theme *theme, const char **text, rs_error *error)
{
    unsigned state;
    unsigned paint;
    rs_label word = next_word(text, ", =");
    if (!find_word(word.text, "state", state_word, RS_STATES, &state, &(rs_error){0}))
        return rs_fail_usage(error,
                             "there is no state '%s'. Choose among computing, mpi, waiting and unrecorded, or write "
                             "region:NAME or group:NAME",
                             word.text);
    if (!find_word(next_word(text, ", =").text, "colour", rs_paint_name, RS_PAINTS, &paint, error))
        return false;
    *theme = rs_theme_painted(*theme, state, paint);
    return true;
}

bool rs_colors_read(rs_theme *theme, rs_dyes *dyes, const char *text, rs_error *error)
{
    for (text += strspn(text, ", ="); *text; text += strspn(text, ", =")) {
        bool dyed = strncmp(text, "region:", strlen("region:")) == 0 || strncmp(text, "group:", strlen("group:")) == 0;
        if (!(dyed ? read_dye(dyes, &text, error) : read_state_paint(theme, &text, error)))
            return false;
    }
    return true;
}

const char *rs_dye_text(rs_arena *texts, const rs_dye *dye)
{
    return rs_arena_format(texts, "%.*s:%s=%s", (int)strcspn(dye->term, "="), dye->term, rs_dye_names(dye->term),
                           rs_paint_name(dye->paint));
}

const char *rs_colors_text(rs_arena *texts, rs_theme theme)
{
    const char *text = "";
    for (rs_state state = 0; state < RS_STATES; state++)
        if (rs_theme_paint(theme, state))
            text = rs_arena_format(texts, "%s%s%s=%s", text, *text ? "," : "", state_word(state),
                                   rs_paint_name(rs_theme_paint(theme, state)));
    return text;
}

const rs_scene *rs_chart_named(const char *name, rs_file_line place, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (const rs_scene *const *chart = rs_charts; *chart; chart++)
        if (rs_choice_offer(&choice, (*chart)->name))
            return *chart;
    rs_error_set_at(error, place, &choice, "there is no chart '%s'", name);
    return NULL;
}
