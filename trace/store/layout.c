#include "trace/store/layout.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "trace/store/page.h"

size_t rs_track_columns(rs_track_kind kind)
{
    static const size_t columns[] = {
        [RS_TRACK_STATES] = RS_COLUMNS_OF(rs_state_row),      [RS_TRACK_WAITS] = RS_COLUMNS_OF(rs_wait_row),
        [RS_TRACK_CAUSED] = RS_COLUMNS_OF(rs_interval_row),   [RS_TRACK_SENT] = RS_COLUMNS_OF(rs_message_row),
        [RS_TRACK_RECEIVED] = RS_COLUMNS_OF(rs_message_row),  [RS_TRACK_COLLECTIVES] = RS_COLUMNS_OF(rs_collective_row),
        [RS_TRACK_LANE] = RS_COLUMNS_OF(rs_visit_row),        [RS_TRACK_TILES] = RS_COLUMNS_OF(rs_tile_row),
        [RS_TRACK_ABNORMAL] = RS_COLUMNS_OF(rs_abnormal_row),
    };
    return columns[kind];
}

uint64_t rs_index_check(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint32_t rs_directory_check(const rs_directory_entry *entry, uint64_t page, const unsigned char *bytes)
{
    return (uint32_t)(XXH3_64bits(entry, offsetof(rs_directory_entry, check)) + XXH3_64bits(bytes, entry->size) + page);
}
