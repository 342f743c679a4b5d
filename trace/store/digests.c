#include "trace/store/digests.h"

static bool move_to(rs_cursor *digests, int64_t key)
{
    const rs_digest_row *row = rs_cursor_row(digests);
    if (row && row->key < key)
        rs_cursor_skip(digests, key);
    else if (!row || row->key > key)
        rs_cursor_open(digests, digests->track, key);
    row = rs_cursor_row(digests);
    return row && row->key == key;
}

bool rs_digest_open(rs_cursor *digests, const rs_track *track, uint64_t page, unsigned level)
{
    if (digests->track.rows == 0)
        return false;
    rs_track_check(track, page);
    return move_to(digests, rs_digest_key(page + rs_digest_pages(level), level));
}

uint64_t rs_digest_find(rs_cursor *digests, const rs_track *track, uint64_t page, rs_window window)
{
    unsigned levels = 0;
    while (digests->track.rows > 0 && levels < RS_DIGEST_LEVELS && page % rs_digest_pages(levels) == 0 &&
           rs_track_page_start(track, page + rs_digest_pages(levels)) < window.to)
        levels++;
    if (levels == 0 || rs_track_page_start(track, page) < window.from)
        return 0;
    rs_track_check(track, page);
    while (levels-- > 0)
        if (move_to(digests, rs_digest_key(page + rs_digest_pages(levels), levels)))
            return rs_digest_pages(levels);
    return 0;
}
