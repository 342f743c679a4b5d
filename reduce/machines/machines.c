/* From a machine file and the user's changes to a model that is ready to run. */
#include <string.h>

#include "reduce/machines/description.h"

static const char *const MODELS[] = {"simple", "contention", "measured"};
static const char *const PLACEMENTS[] = {"recorded", "block", "cyclic", "random"};

/* Leaves the index as it is for a null word. */
static bool find_word(const char *word, const char *kind, const char *const *words, size_t count, unsigned *index,
                      rs_error *error)
{
    if (!word)
        return true;
    rs_choice choice = {.nearest.typed = word};
    for (*index = 0; *index < count; ++*index)
        if (rs_choice_offer(&choice, words[*index]))
            return true;
    return rs_fail_usage(error, "there is no %s '%s'. Choose from: %s", kind, word, choice.offered);
}

static bool change_layout(rs_layout *layout, const rs_machine_changes *changes, rs_error *error)
{
    unsigned placement = layout->placement;
    if (changes->ranks_a_node) {
        layout->ranks_a_node = changes->ranks_a_node;
        placement = placement == RS_PLACEMENT_RECORDED ? RS_PLACEMENT_BLOCK : placement;
    }
    if (!find_word(changes->placement, "placement", PLACEMENTS, RS_COUNT(PLACEMENTS), &placement, error))
        return false;
    if (changes->ranks_a_node && placement == RS_PLACEMENT_RECORDED)
        return rs_fail_usage(error, "the recorded placement has its own number of ranks on each node. Choose block, "
                                    "cyclic or random to change that number");
    layout->placement = placement;
    return true;
}

static void change_figures(rs_simple_figures *figures, const rs_machine_changes *changes)
{
    if (changes->sets_latency)
        figures->latency = RS_CLAMP(changes->latency, 0, RS_TIME_LIMIT);
    if (changes->bytes_a_second > 0)
        figures->bytes_a_second = changes->bytes_a_second;
}

static rs_machine *create_model(const rs_machine_file *file, rs_model model, const rs_simple_figures *figures,
                                uint32_t node_count)
{
    if (model == RS_MODEL_CONTENTION)
        return rs_contention_create(file, figures, node_count);
    if (model == RS_MODEL_MEASURED)
        return rs_measured_create(file, figures);
    rs_simple_machine *simple = RS_NEW(rs_simple_machine, 1);
    *simple = rs_simple_machine_between(figures, file->algorithms);
    return &simple->machine;
}

rs_machine *rs_machine_create(const rs_machine_file *file, const rs_machine_changes *changes,
                              const rs_machine_cast *cast, rs_error *error)
{
    unsigned model = file->model;
    rs_layout layout = file->layout;
    if (!find_word(changes->model, "model", MODELS, RS_COUNT(MODELS), &model, error) ||
        !rs_machine_file_serves(file, model, error) || !change_layout(&layout, changes, error))
        return NULL;
    uint32_t node_count;
    uint32_t *nodes = rs_layout_place(layout, cast, &node_count);
    rs_simple_figures figures[RS_NETWORKS] = {file->networks[RS_WITHIN]->figures, file->networks[RS_BETWEEN]->figures};
    change_figures(&figures[node_count > 1 ? RS_BETWEEN : RS_WITHIN], changes);
    for (size_t network = 0; network < RS_NETWORKS && changes->sets_eager_limit; network++)
        figures[network].eager_bytes = changes->eager_bytes;

    rs_machine *machine = create_model(file, model, figures, node_count);
    machine->nodes = nodes;
    machine->speed = file->speed;
    machine->frees_calls = file->frees_calls;
    machine->synchronises = file->synchronises;
    return machine;
}

void rs_machine_destroy(rs_machine **machine)
{
    if (!*machine)
        return;
    if ((*machine)->release)
        (*machine)->release(*machine);
    free((void *)(*machine)->nodes);
    free(*machine);
    *machine = NULL;
}

rs_machine_facts rs_machine_facts_of(const rs_machine_file *file)
{
    const rs_simple_figures *between = &file->networks[RS_BETWEEN]->figures;
    return (rs_machine_facts){file->title, MODELS[file->model], file->nominal, between->latency,
                              between->bytes_a_second};
}
