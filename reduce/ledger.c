#include "reduce/ledger.h"

rs_time_sum *rs_ledger_sums(rs_ledger *ledger, uint32_t major, uint32_t minor)
{
    ledger->places.value_size = sizeof(size_t);
    size_t *place = rs_map_insert(&ledger->places, (uint64_t)major << 32 | minor);
    if (*place == 0) {
        RS_ARRAY_PUSH(ledger->entries, (rs_ledger_entry){.major = major, .minor = minor});
        *place = ledger->entries.count;
    }
    return ledger->entries.items[*place - 1].sums;
}

static int compare_keys(const void *left, const void *right)
{
    const rs_ledger_entry *one = left;
    const rs_ledger_entry *other = right;
    return one->major != other->major ? RS_COMPARE(one->major, other->major) : RS_COMPARE(one->minor, other->minor);
}

void rs_ledger_sort(rs_ledger *ledger)
{
    RS_ARRAY_SORT(ledger->entries, compare_keys);
}

void rs_ledger_merge(void *ledger, const void *later)
{
    const rs_ledger *more = later;
    for (size_t index = 0; index < more->entries.count; index++) {
        const rs_ledger_entry *entry = &more->entries.items[index];
        rs_time_sum *sums = rs_ledger_sums(ledger, entry->major, entry->minor);
        for (size_t sum = 0; sum < RS_LEDGER_SUMS; sum++)
            sums[sum] += entry->sums[sum];
    }
}

void rs_ledger_release(void *ledger)
{
    rs_ledger *self = ledger;
    RS_ARRAY_RELEASE(self->entries);
    rs_map_release(&self->places);
}
