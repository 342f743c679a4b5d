#include "capture/mpi/handles.h"

#include <stdlib.h>

enum { FIRST_CHAIN_COUNT = 64 };

static rs_handle_chain *chain_of(const rs_handles *table, uint64_t key)
{
    return &table->chains[rs_log_hash(0, &key, sizeof key) & (table->chain_count - 1)];
}

static void append(rs_handles *table, rs_handle *entry)
{
    rs_handle_chain *chain = chain_of(table, entry->key);
    entry->next = NULL;
    *(chain->newest ? &chain->newest->next : &chain->oldest) = entry;
    chain->newest = entry;
}

static bool grow(rs_handles *table, rs_caller *caller)
{
    rs_handles grown = {.chain_count = RS_MAX(2 * table->chain_count, FIRST_CHAIN_COUNT), .count = table->count};
    grown.chains = rs_caller_allocate(caller, NULL, grown.chain_count * sizeof(rs_handle_chain));
    if (!grown.chains)
        return false;
    memset(grown.chains, 0, grown.chain_count * sizeof(rs_handle_chain));
    for (size_t index = 0; index < table->chain_count; index++) {
        for (rs_handle *entry = table->chains[index].oldest, *next; entry; entry = next) {
            next = entry->next;
            append(&grown, entry);
        }
    }
    free(table->chains);
    *table = grown;
    return true;
}

bool rs_handles_add(rs_handles *table, rs_caller *caller, rs_handle *entry)
{
    if (table->count == table->chain_count && !grow(table, caller))
        return false;
    append(table, entry);
    table->count++;
    return true;
}

void *rs_handles_find(const rs_handles *table, uint64_t key, const rs_handle *after)
{
    if (table->count == 0)
        return NULL;
    rs_handle *entry = after ? after->next : chain_of(table, key)->oldest;
    while (entry && entry->key != key)
        entry = entry->next;
    return entry;
}

void rs_handles_remove(rs_handles *table, const rs_handle *entry)
{
    rs_handle_chain *chain = chain_of(table, entry->key);
    rs_handle *before = NULL;
    for (rs_handle *walker = chain->oldest; walker != entry; walker = walker->next)
        before = walker;
    *(before ? &before->next : &chain->oldest) = entry->next;
    if (chain->newest == entry)
        chain->newest = before;
    table->count--;
}
