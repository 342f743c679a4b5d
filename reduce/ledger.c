#include "reduce/ledger.h"

rs_time_sum *rs_ledger_sums(rs_ledger *ledger, uint32_t major, uint32_t minor)
{
    rs_ledger_entry *latest = ledger->latest ? &ledger->entries.items[ledger->latest - 1] : NULL;
    if (latest && latest->major == major && latest->minor == minor)
        return latest->sums;
    ledger->places.value_size = sizeof(size_t);
    size_t *place = rs_map_insert(&ledger->places, (uint64_t)major << 32 | minor);
    if (*place == 0) {
        RS_ARRAY_PUSH(ledger->entries, (rs_ledger_entry){.major = major, .minor = minor});
        *place = ledger->entries.count;
    }
    ledger->latest = *place;
    return ledger->entries.items[*place - 1].sums;
}

void rs_ledger_add(rs_ledger *ledger, uint32_t major, uint32_t minor, const rs_time_sum more[RS_LEDGER_SUMS])
{
    rs_time_sum *sums = rs_ledger_sums(ledger, major, minor);
    for (size_t sum = 0; sum < RS_LEDGER_SUMS; sum++)
        sums[sum] += more[sum];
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
        rs_ledger_add(ledger, entry->major, entry->minor, entry->sums);
    }
}

void rs_ledger_release(void *ledger)
{
    rs_ledger *self = ledger;
    RS_ARRAY_RELEASE(self->entries);
    rs_map_release(&self->places);
    self->latest = 0;
}
