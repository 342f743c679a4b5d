/* The bytes that a rank gives to a collective, for each `data` of trace/mpi/table.h.
 *
 * They see `meeting` and the function's parameters. None looks at one that the standard says is ignored on that rank.
 */
#pragma once

#include "capture/mpi/collectives.h"

/* An array of int or of MPI_Count. */
typedef struct rs_counts {
    const void *items;
    size_t width;
} rs_counts;

static inline MPI_Count rs_count_at(rs_counts counts, int index)
{
    if (!counts.items)
        return 0;
    return counts.width == sizeof(int) ? ((const int *)counts.items)[index] : ((const MPI_Count *)counts.items)[index];
}

static inline bool rs_is_peer(const rs_meeting *meeting, int index)
{
    return index >= 64 || !(meeting->null_peers >> index & 1);
}

static inline MPI_Count rs_counts_total(const rs_meeting *meeting, rs_counts counts, int length)
{
    uint64_t total = 0;
    for (int index = 0; index < length; index++)
        total += rs_is_peer(meeting, index) ? (uint64_t)rs_count_at(counts, index) : 0;
    return (MPI_Count)total;
}

static inline uint64_t rs_typed_total(const rs_meeting *meeting, rs_counts counts, const MPI_Datatype *types)
{
    uint64_t total = 0;
    for (int index = 0; types && index < meeting->peer_count; index++)
        total += rs_is_peer(meeting, index) ? rs_library_bytes(rs_count_at(counts, index), types[index]) : 0;
    return total;
}

#define COUNTS(array) ((rs_counts){array, sizeof *(array)})
#define IN_PLACE (sendbuf == MPI_IN_PLACE)
#define PEERS ((uint64_t)(meeting.peer_count - __builtin_popcountll(meeting.null_peers)))
#define TO_PEERS(array, type) rs_library_bytes(rs_counts_total(&meeting, COUNTS(array), meeting.peer_count), type)

#define BYTES_NONE 0
#define BYTES_WHOLE rs_library_bytes(count, datatype)
#define BYTES_FROM_ROOT (meeting.is_root ? BYTES_WHOLE : 0)
#define BYTES_SCATTERED (PEERS * BYTES_FROM_ROOT)
#define BYTES_SCATTERED_V (meeting.is_root ? TO_PEERS(counts, datatype) : 0)
#define BYTES_REDUCED (meeting.faces_root ? BYTES_WHOLE : 0)
#define BYTES_GATHERED (IN_PLACE ? 0 : BYTES_REDUCED)
#define BYTES_SHARED (IN_PLACE ? rs_library_bytes(recvcount, recvtype) : BYTES_WHOLE)
#define BYTES_SHARED_V \
    (IN_PLACE ? rs_library_bytes(rs_count_at(COUNTS(recvcounts), meeting.rank), recvtype) : BYTES_WHOLE)
#define BYTES_EACH (PEERS * BYTES_SHARED)
#define BYTES_EACH_V (IN_PLACE ? TO_PEERS(recvcounts, recvtype) : TO_PEERS(counts, datatype))
#define BYTES_EACH_W                                                    \
    (IN_PLACE ? rs_typed_total(&meeting, COUNTS(recvcounts), recvtypes) \
              : rs_typed_total(&meeting, COUNTS(counts), datatypes))
#define BYTES_PARTS ((uint64_t)meeting.local_count * rs_library_bytes(recvcount, datatype))
#define BYTES_PARTS_V rs_library_bytes(rs_counts_total(&meeting, COUNTS(recvcounts), meeting.local_count), datatype)
