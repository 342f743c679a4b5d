#include "scenes/chain.h"

#include "scenes/naming.h"

enum { CHAIN_LINKS = 1024, REGION_NAME_SIZE = 40 };

const rs_answer *rs_chain_ask(const rs_shot *shot)
{
    const rs_pick *pick = &shot->view->selection;
    rs_query query = {.kind = RS_QUERY_CHAIN, .limit = CHAIN_LINKS};
    if (shot->view->discreet)
        return NULL;
    if (pick->kind == RS_PICK_CALL) {
        query.location = pick->location;
        query.window = (rs_window){pick->time, pick->time + 1};
    } else if (pick->kind == RS_PICK_RANK) {
        query.location = rs_source_rank(shot->trace->source, pick->rank).first_location;
        query.window = pick->window;
    } else {
        return NULL;
    }
    const rs_answer *chain = rs_asker_get(shot->trace->asker, "chain", 0, &query);
    return chain && rs_query_equal(&chain->query, &query) && chain->spans.count > 0 ? chain : NULL;
}

const char *rs_chain_cause_text(const rs_shot *shot, const rs_span *cause)
{
    const rs_source *source = shot->trace->source;
    char region[REGION_NAME_SIZE];
    rs_name_clean(region, sizeof region, rs_region_title(source, cause->region));
    return rs_arena_format(&shot->canvas->texts, "Cause: rank %u, %s", rs_source_location(source, cause->location).rank,
                           region);
}
