#include "trace/store/clocks/dealing.h"

#include <string.h>

typedef struct deal {
    rs_clock_maps *maps;
    rs_share *owed; /* for each process, the points still to send; null on all but the leader */
} deal;

static rs_share points_for(const rs_builder *builder, const rs_clock_maps *maps, unsigned process)
{
    rs_share locations = rs_share_of(&builder->shares, RS_BY_READER, process);
    if (locations.first == locations.end)
        return (rs_share){0};
    /* A sensor may measure any rank. */
    if (locations.end > builder->location_count)
        return (rs_share){0, maps->first_points[maps->rank_count]};
    const rs_location_definition *defined = builder->definitions.locations.items;
    return (rs_share){maps->first_points[defined[locations.first].rank],
                      maps->first_points[defined[locations.end - 1].rank + 1]};
}

static size_t pack(void *context, unsigned to, unsigned char *parcel, size_t room)
{
    const deal *self = context;
    rs_share *owed = self->owed ? &self->owed[to] : &(rs_share){0};
    size_t count = RS_MIN(owed->end - owed->first, room / sizeof(rs_clock_point));
    if (count > 0)
        memcpy(parcel, (const rs_clock_point *)self->maps->points.items + owed->first, count * sizeof(rs_clock_point));
    owed->first += count;
    return count * sizeof(rs_clock_point);
}

static void unpack(void *context, unsigned from, const unsigned char *parcel, size_t size)
{
    const deal *self = context;
    for (size_t done = 0; done < size; done += sizeof(rs_clock_point))
        rs_reel_add(&self->maps->points, parcel + done);
}

static void give_points(rs_clock_maps *maps, const rs_builder *builder)
{
    deal self = {maps, RS_NEW(rs_share, builder->crew->count)};
    for (unsigned process = 0; process < builder->crew->count; process++)
        self.owed[process] = points_for(builder, maps, process);
    rs_crew_deliver(builder->crew, &(rs_courier){pack, unpack, &self});
    free(self.owed);
}

static void take_points(rs_clock_maps *maps, rs_builder *builder)
{
    rs_share own = points_for(builder, maps, builder->crew->number);
    maps->points = rs_reel_open(builder, sizeof(rs_clock_point));
    rs_crew_deliver(builder->crew, &(rs_courier){pack, unpack, &(deal){maps}});
    rs_reel_map(&maps->points);
    for (uint32_t rank = 0; rank <= maps->rank_count; rank++)
        maps->first_points[rank] = RS_CLAMP(maps->first_points[rank], own.first, own.end) - own.first;
}

void rs_clock_maps_deal(rs_clock_maps *maps, rs_builder *builder)
{
    rs_crew *crew = builder->crew;
    if (!crew || builder->leader_reads)
        return;
    bool has_points = maps->first_points != NULL;
    rs_crew_broadcast(crew, &has_points, sizeof has_points);
    if (!rs_crew_leads(crew)) {
        maps->rank_count = builder->definitions.rank_count;
        maps->lines = RS_NEW(rs_clock_line, maps->rank_count);
        maps->first_points = has_points ? RS_NEW(uint64_t, maps->rank_count + 1) : NULL;
    }
    rs_crew_broadcast(crew, maps->lines, maps->rank_count * sizeof *maps->lines);
    if (!maps->first_points)
        return;
    rs_crew_broadcast(crew, maps->first_points, (maps->rank_count + 1) * sizeof *maps->first_points);
    if (rs_crew_leads(crew))
        give_points(maps, builder);
    else
        take_points(maps, builder);
}
