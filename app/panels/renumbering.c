#include "app/panels/renumbering.h"

static bool renumber_location(rs_renumbering change, uint32_t *location)
{
    if (*location == RS_NONE)
        return true;
    if (*location >= rs_source_summary(change.from)->location_count)
        return false;
    uint32_t rank = rs_source_location(change.from, *location).rank;
    if (rank >= rs_source_summary(change.to)->rank_count)
        return false;
    uint32_t thread = *location - rs_source_rank(change.from, rank).first_location;
    rs_rank now = rs_source_rank(change.to, rank);
    *location = now.first_location + thread;
    return thread < now.location_count;
}

static bool renumber_region(rs_renumbering change, uint32_t *region)
{
    if (*region < RS_FIRST_NAMED_REGION || *region == RS_NONE)
        return true;
    *region = rs_source_find_region(change.to, rs_source_region(change.from, *region).name);
    return *region != RS_NONE;
}

static bool renumber_parts(rs_renumbering change, rs_pick *pick)
{
    switch (pick->kind) {
    case RS_PICK_MESSAGE:
        return renumber_location(change, &pick->message.sender) && renumber_location(change, &pick->message.receiver);
    case RS_PICK_ODDITY:
        return renumber_location(change, &pick->oddity.location) && renumber_region(change, &pick->oddity.region);
    case RS_PICK_COLLECTIVE:
        return renumber_location(change, &pick->collective.first_location) &&
               renumber_region(change, &pick->collective.region);
    default:
        return true;
    }
}

void rs_renumber_pick(rs_renumbering change, rs_pick *pick)
{
    if (pick->kind != RS_PICK_NOTHING && !(renumber_location(change, &pick->location) && renumber_parts(change, pick)))
        *pick = (rs_pick){0};
}

void rs_renumber_sought(rs_renumbering change, rs_sought *sought)
{
    if (sought->kind == RS_SOUGHT_REGIONS)
        renumber_region(change, &sought->number);
}
