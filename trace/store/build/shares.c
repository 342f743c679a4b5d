#include "trace/store/build/shares.h"

#include "trace/store/tiles.h"

uint64_t rs_share_size(const rs_definitions *definitions, rs_share locations)
{
    uint64_t size = 0;
    for (uint64_t location = locations.first; location < locations.end; location++)
        size += definitions->locations.items[location].size + 1;
    return size;
}

/* A location goes to the process in whose part of the whole its middle lies. */
static void divide_by_size(const rs_definitions *definitions, uint64_t *firsts, unsigned count)
{
    uint64_t end = definitions->locations.count;
    double total = (double)rs_share_size(definitions, (rs_share){0, end});
    double before = 0;
    uint64_t location = 0;
    for (unsigned process = 1; process < count; process++) {
        for (; location < end; location++) {
            double size = (double)rs_share_size(definitions, (rs_share){location, location + 1});
            if (before + size / 2 > total * process / count)
                break;
            before += size;
        }
        firsts[process] = location;
    }
    firsts[count] = end;
}

rs_shares rs_shares_divide(const rs_definitions *definitions, uint32_t location_count, unsigned count,
                           bool leader_reads)
{
    rs_shares shares = {count};
    uint64_t **firsts = shares.firsts;
    for (size_t sharing = 0; sharing < RS_SHARINGS; sharing++)
        firsts[sharing] = RS_NEW(uint64_t, count + 1);
    divide_by_size(definitions, firsts[RS_BY_READER], count);
    for (unsigned process = 1; process <= count; process++) {
        uint64_t location = RS_MIN(firsts[RS_BY_READER][process], location_count);
        firsts[RS_BY_LOCATION][process] = location;
        firsts[RS_BY_RANK][process] = location > 0 ? definitions->locations.items[location - 1].rank + 1 : 0;
        firsts[RS_BY_SHARD][process] = (uint64_t)definitions->rank_count * process / count;
        firsts[RS_BY_LEADER][process] = 1;
        firsts[RS_BY_BAND][process] = rs_band_count(definitions->rank_count);
        if (leader_reads)
            firsts[RS_BY_READER][process] = definitions->locations.count;
    }
    return shares;
}

void rs_shares_release(rs_shares *shares)
{
    for (size_t sharing = 0; sharing < RS_SHARINGS; sharing++)
        free(shares->firsts[sharing]);
    *shares = (rs_shares){0};
}

rs_share rs_share_of(const rs_shares *shares, rs_sharing sharing, unsigned process)
{
    const uint64_t *firsts = shares->firsts[sharing];
    return (rs_share){sharing == RS_BY_BAND ? 0 : firsts[process], firsts[process + 1]};
}

unsigned rs_share_owner(const uint64_t *firsts, unsigned count, int64_t key)
{
    unsigned low = 0;
    for (unsigned high = count - 1; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if ((int64_t)firsts[middle + 1] <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
