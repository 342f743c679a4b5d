#include "scenes/scatter/clusters.h"

#include <string.h>

#include "scenes/sifting.h"

enum { MOST_ROWS = 64 };

static void add_cluster(rs_clusters *clusters, const rs_table *table, size_t row, const rs_rank_set *ranks)
{
    const rs_rank_list *members = rs_table_get(table, row, "ranks").ranks;
    uint8_t number = (uint8_t)RS_MIN(row, RS_SHOWN_CLUSTERS - 1);
    rs_cluster *cluster = &clusters->items[number];
    if (row == number) {
        *cluster = (rs_cluster){.first_rank = (uint32_t)rs_table_get(table, row, "representative").integer};
        rs_name_clean(cluster->trait, sizeof cluster->trait, rs_table_get(table, row, "traits").text);
        cluster->trait[strcspn(cluster->trait, ";")] = '\0';
    }
    cluster->several = row > number;
    cluster->size += (uint32_t)members->count;
    for (size_t index = 0; index < members->count; index++)
        clusters->of.items[rs_rank_set_position(ranks, members->items[index])] = number;
    clusters->count = number + 1U;
}

void rs_clusters_ask(rs_clusters *clusters, const rs_shot *shot)
{
    const rs_rank_set *ranks = shot->trace->ranks;
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = shot->view->bounds,
                      .ranks = ranks,
                      .module = "clusters",
                      .limit = MOST_ROWS};
    rs_view_filter_query(shot->view, &query);
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "scatter clusters", 0, &query);
    if (!answer || answer->serial == clusters->serial)
        return;
    clusters->serial = answer->serial;
    clusters->count = 0;
    RS_ARRAY_RESERVE(clusters->of, ranks->count);
    for (size_t row = 0; row < answer->table.row_count; row++)
        add_cluster(clusters, &answer->table, row, ranks);
}

/* They differ in lightness as well as in hue, and none is red, which is for the rank at fault. */
rs_color rs_cluster_color(rs_theme theme, uint32_t cluster)
{
    static const rs_color colors[][RS_SHOWN_CLUSTERS] = {
        [RS_THEME_DARK] = {{64, 140, 226, 255},
                           {240, 222, 96, 255},
                           {36, 178, 138, 255},
                           {216, 176, 246, 255},
                           {170, 236, 246, 255},
                           {134, 140, 152, 255}},
        [RS_THEME_LIGHT] = {{96, 162, 232, 255},
                            {236, 190, 40, 255},
                            {0, 140, 104, 255},
                            {112, 72, 176, 255},
                            {24, 52, 100, 255},
                            {170, 174, 182, 255}},
    };
    return colors[rs_theme_base(theme)][cluster];
}

static rs_label name_others(uint32_t count)
{
    rs_label name;
    snprintf(name.text, sizeof name.text, "%.14s other rank%s", rs_label_count(count).text, rs_plural(count));
    return name;
}

rs_label rs_cluster_name(const rs_cluster *cluster)
{
    rs_label name;
    if (cluster->size == 1)
        snprintf(name.text, sizeof name.text, "Rank %u", cluster->first_rank);
    else if (cluster->several)
        name = name_others(cluster->size);
    else
        snprintf(name.text, sizeof name.text, "%.14s ranks", rs_label_count(cluster->size).text);
    return name;
}

void rs_clusters_extend_legend(const rs_clusters *clusters, const rs_rank_set *ranks, rs_theme theme, uint32_t culprit,
                               rs_legend *legend)
{
    rs_color hot = rs_palette_of(theme)->states[RS_STATE_WAITING];
    bool culprit_listed = culprit == RS_NONE;
    uint32_t position = culprit == RS_NONE ? RS_NONE : rs_rank_set_position(ranks, culprit);
    uint32_t home = position == RS_NONE ? RS_NONE : rs_cluster_of(clusters, position);
    char name[RS_DESCRIPTION_TEXT_SIZE];
    for (uint32_t number = 0; number < clusters->count; number++) {
        const rs_cluster *cluster = &clusters->items[number];
        bool at_fault = number == home && cluster->size == 1;
        rs_color color = at_fault ? hot : rs_cluster_color(theme, number);
        culprit_listed |= at_fault;
        rs_label members = number == home && !at_fault ? name_others(cluster->size - 1) : rs_cluster_name(cluster);
        snprintf(name, sizeof name, "%s%s%s", members.text, cluster->several ? "" : ": ",
                 cluster->several ? "" : cluster->trait);
        rs_legend_add(legend, RS_LEGEND_SWATCH, name,
                      "Ranks that behave alike over the whole run, and what sets them apart", color, color);
    }
    if (culprit_listed)
        return;
    snprintf(name, sizeof name, "Rank %u", culprit);
    rs_legend_add(legend, RS_LEGEND_SWATCH, name, "The rank that keeps the others waiting", hot, hot);
}
