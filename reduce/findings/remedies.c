#include "reduce/findings/remedies.h"

rs_remedy rs_remedy_balance(rs_rank_list ranks, uint32_t region)
{
    return (rs_remedy){ranks.count == 1 ? "If its extra work were spread evenly"
                                        : "If their extra work were spread evenly",
                       {.balance = 1, .balanced_region = region == RS_NONE ? 0 : region + 1, .relieved = ranks}};
}

rs_remedy rs_remedy_overlap(rs_rank_list ranks, rs_wait_kind kind)
{
    if (kind == RS_WAIT_COLLECTIVE)
        return (rs_remedy){ranks.count == 1 ? "If nobody waited for it in collectives"
                                            : "If nobody waited for them in collectives",
                           {.absent = ranks}};
    return (rs_remedy){"If nobody waited for those messages", {.excused = ranks}};
}

rs_remedy rs_remedy_free(rs_diagnosis *diagnosis, bool (*test)(rs_region region), const char *condition)
{
    const rs_index *index = diagnosis->job->index;
    bool *free_regions = RS_ARENA_NEW(&diagnosis->arena, bool, rs_index_summary(index)->region_count);
    for (uint32_t region = 0; region < rs_index_summary(index)->region_count; region++)
        free_regions[region] = test(rs_index_region(index, region));
    return (rs_remedy){condition, {.free_regions = free_regions}};
}
