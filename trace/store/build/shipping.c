/* Moves a sorter's runs to the processes that will read them. Blocks travel as they are, sorted and packed. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "trace/store/build/runs.h"
#include "trace/store/build/shares.h"

/* Precedes each block in a parcel. */
typedef struct label {
    int64_t first_key; /* these two are the run's, and are set only with its first block */
    uint64_t rows;
    int32_t last_key;
    uint32_t size;
} label;

_Static_assert(sizeof(label) + RS_BLOCK_CAPACITY <= RS_CREW_LEAST_ROOM, "a parcel holds any block");

/* The traffic with one other process. */
typedef struct route {
    RS_ARRAY(rs_run) leaving;
    size_t run; /* these two are the next to leave */
    size_t block;
    size_t arriving; /* the place among the sorter's runs of the one that it is sending */
} route;

typedef struct shipment {
    rs_sorter *sorter;
    route *routes;
} shipment;

static size_t pack(void *context, unsigned to, unsigned char *parcel, size_t room)
{
    const shipment *self = context;
    route *way = &self->routes[to];
    size_t used = 0;
    while (way->run < way->leaving.count && !self->sorter->failure) {
        const rs_run *run = &way->leaving.items[way->run];
        const rs_block *block = &run->blocks.items[way->block];
        if (used + sizeof(label) + block->size > room)
            break;
        if (!rs_file_read_at(self->sorter->descriptor, parcel + used + sizeof(label), block->size, block->offset)) {
            self->sorter->failure = errno;
            break;
        }
        label head = {run->first_key, way->block == 0 ? run->rows : 0, block->last_key, block->size};
        memcpy(parcel + used, &head, sizeof head);
        used += sizeof head + block->size;
        if (++way->block == run->blocks.count) {
            way->run++;
            way->block = 0;
        }
    }
    return used;
}

/* The labels are written too, which makes it one write. */
static void unpack(void *context, unsigned from, const unsigned char *parcel, size_t size)
{
    const shipment *self = context;
    rs_sorter *sorter = self->sorter;
    route *way = &self->routes[from];
    uint64_t offset = atomic_fetch_add(&sorter->file_size, size);
    if (!sorter->failure && !rs_file_write_at(sorter->descriptor, parcel, size, offset))
        sorter->failure = errno;
    for (size_t done = 0; done < size;) {
        label head;
        memcpy(&head, parcel + done, sizeof head);
        done += sizeof head;
        if (head.rows > 0) {
            way->arriving = sorter->runs.count;
            RS_ARRAY_PUSH(sorter->runs, (rs_run){head.first_key, head.rows});
            sorter->row_count += head.rows;
        }
        RS_ARRAY_PUSH(sorter->runs.items[way->arriving].blocks, (rs_block){head.last_key, head.size, offset + done});
        done += head.size;
    }
}

void rs_sorter_ship(rs_sorter *sorter, rs_crew *crew, bool to_leader)
{
    if (!crew)
        return;
    rs_sorter_spill_all(sorter);
    shipment self = {sorter, RS_NEW(route, crew->count)};
    size_t kept = 0;
    for (size_t number = 0; number < sorter->runs.count; number++) {
        rs_run run = sorter->runs.items[number];
        unsigned owner = to_leader ? 0 : rs_share_owner(sorter->parameters.firsts, crew->count, run.first_key);
        if (owner == crew->number || run.rows == 0) {
            sorter->runs.items[kept++] = run;
        } else {
            RS_ARRAY_PUSH(self.routes[owner].leaving, run);
            sorter->row_count -= run.rows;
        }
    }
    sorter->runs.count = kept;
    rs_crew_deliver(crew, &(rs_courier){pack, unpack, &self});
    for (route *way = self.routes; way < self.routes + crew->count; way++) {
        for (size_t number = 0; number < way->leaving.count; number++)
            RS_ARRAY_RELEASE(way->leaving.items[number].blocks);
        RS_ARRAY_RELEASE(way->leaving);
    }
    free(self.routes);
}
