#include "audio/journal.h"

#include <math.h>

static const rs_time METER_HOLD = 50 * RS_MILLISECOND;

static uint64_t oldest(const rs_journal *journal)
{
    return journal->count - RS_MIN(journal->count, (uint64_t)RS_JOURNAL_ENTRIES);
}

static const rs_journal_entry *entry_of(const rs_journal *journal, uint64_t number)
{
    return &journal->entries[number % RS_JOURNAL_ENTRIES];
}

void rs_journal_write(rs_journal *journal, const rs_journal_entry *entry)
{
    journal->entries[journal->count++ % RS_JOURNAL_ENTRIES] = *entry;
    if (journal->unread < oldest(journal)) {
        journal->unread = oldest(journal);
        journal->unread_cue = 0;
    }
}

rs_journal_entry rs_journal_at(const rs_journal *journal, rs_time moment)
{
    rs_journal_entry present = {0};
    for (uint64_t end = journal->count; end > oldest(journal); end--) {
        const rs_journal_entry *entry = entry_of(journal, end - 1);
        if (entry->moment < moment - METER_HOLD)
            break;
        if (entry->moment > moment)
            continue;
        if (present.moment == 0)
            present = *entry;
        for (size_t stream = 0; stream < RS_MIX_STREAMS; stream++)
            present.sounded.levels[stream] = fmaxf(present.sounded.levels[stream], entry->sounded.levels[stream]);
    }
    if (journal->count > 0)
        present.voiced = entry_of(journal, journal->count - 1)->voiced;
    return present;
}

bool rs_journal_take_cue(rs_journal *journal, rs_timed_cue *cue)
{
    for (; journal->unread < journal->count; journal->unread++, journal->unread_cue = 0) {
        const rs_journal_entry *entry = entry_of(journal, journal->unread);
        if (journal->unread_cue < entry->sounded.cue_count) {
            *cue = (rs_timed_cue){entry->sounded.cues[journal->unread_cue++], entry->moment};
            return true;
        }
    }
    return false;
}
