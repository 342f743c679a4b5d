#include "reduce/findings/survey.h"

#include "base/parallel.h"
#include "reduce/sweep/reader.h"
#include "trace/mpi/functions.h"

typedef struct surveyor {
    rs_reader *reader;
    rs_region_times times;
    rs_time_sum *in_call;
} surveyor;

typedef struct work {
    rs_survey *survey;
    const rs_reduction *job;
    bool *is_call; /* for each region */
    surveyor *surveyors;
} work;

size_t rs_survey_place(const rs_survey *survey, uint32_t region)
{
    for (size_t place = 0; place < survey->region_count; place++)
        if (survey->regions[place] == region)
            return place;
    return RS_SURVEYED_REGIONS;
}

rs_time_sum rs_totals_computing(const rs_rank_totals *totals)
{
    rs_time_sum computing = 0;
    for (size_t place = 0; place <= RS_SURVEYED_REGIONS; place++)
        computing += totals->in_region[place];
    return computing;
}

double rs_survey_computing(const rs_survey *survey, const rs_reduction *job)
{
    const rs_summary *summary = rs_index_summary(job->index);
    double computing = 0;
    for (uint32_t rank = 0; rank < summary->rank_count; rank++)
        computing += (double)rs_totals_computing(&survey->ranks[rank]);
    return computing / summary->location_count / (double)(job->window.to - job->window.from);
}

static void add_location(const rs_reduction *job, surveyor *own, uint32_t location, rs_rank_totals *totals)
{
    rs_window window = job->window;
    rs_reader_add_states(own->reader, location, window, &own->times);
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_WAITS), window.from);
    for (const rs_wait_row *wait = rs_cursor_row(&rows); wait && wait->interval.start < window.to;
         wait = rs_cursor_next(&rows))
        rs_region_times_add(&own->times, (uint32_t)wait->region,
                            -rs_window_overlap(window, wait->interval.start, rs_interval_end(&wait->interval)));
    rs_cursor_open(&rows, rs_track_of(job->index, location, RS_TRACK_SENT), window.from);
    for (const rs_message_row *sent = rs_cursor_row(&rows); sent && sent->time < window.to;
         sent = rs_cursor_next(&rows)) {
        totals->sent++;
        totals->small += sent->bytes <= RS_SMALL_MESSAGE_BYTES;
    }
    rs_track received = rs_track_of(job->index, location, RS_TRACK_RECEIVED);
    totals->received += rs_track_count_before(&received, window.to + 1) - rs_track_count_before(&received, window.from);
}

static bool survey_rank(void *context, size_t rank, unsigned worker, rs_error *error)
{
    const work *self = context;
    const rs_reduction *job = self->job;
    surveyor *own = &self->surveyors[worker];
    if (!own->reader)
        *own = (surveyor){rs_reader_create(job->index), rs_region_times_for(job->index),
                          RS_NEW(rs_time_sum, rs_index_summary(job->index)->region_count)};
    rs_rank_totals *totals = &self->survey->ranks[rank];
    rs_region_times_clear(&own->times);
    for (uint32_t thread = 1; thread < job->index->ranks[rank].location_count; thread++)
        add_location(job, own, job->index->ranks[rank].first_location + thread, totals);
    for (size_t index = 0; index < own->times.regions.count; index++) {
        uint32_t region = own->times.regions.items[index];
        if (rs_openmp_waits(self->survey->roles, region))
            rs_region_times_add(&own->times, region, -own->times.of[region]);
    }
    add_location(job, own, job->index->ranks[rank].first_location, totals);

    bool chosen = rs_rank_set_position(job->ranks, (uint32_t)rank) != RS_NONE;
    for (size_t index = 0; index < own->times.regions.count; index++) {
        uint32_t region = own->times.regions.items[index];
        rs_time time = own->times.of[region];
        size_t place = rs_survey_place(self->survey, region);
        if (place < RS_SURVEYED_REGIONS || self->survey->minor[region])
            totals->in_region[place] += time;
        totals->in_mpi += self->is_call[region] ? time : 0;
        own->in_call[region] += self->is_call[region] && chosen ? time : 0;
    }
    return true;
}

static bool is_call(rs_region region)
{
    const rs_mpi_function *function = region.activity == RS_ACTIVITY_MPI ? rs_mpi_function_find(region.name) : NULL;
    return region.activity == RS_ACTIVITY_MPI && (!function || function->role == RS_MPI_OTHER);
}

bool rs_survey_take(rs_survey *survey, const rs_reduction *job, rs_error *error)
{
    const rs_summary *summary = rs_index_summary(job->index);
    survey->roles = rs_openmp_roles(job->index);
    survey->ranks = RS_NEW(rs_rank_totals, summary->rank_count);
    survey->in_call = RS_NEW(double, summary->region_count);
    work self = {survey, job, RS_NEW(bool, summary->region_count), RS_NEW(surveyor, job->threads)};
    for (uint32_t region = 0; region < summary->region_count; region++)
        self.is_call[region] = is_call(rs_index_region(job->index, region));
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, summary->rank_count, survey_rank, &self, job->progress}, error);
    for (uint32_t region = 0; region < summary->region_count; region++) {
        rs_time_sum total = 0;
        for (unsigned worker = 0; worker < job->threads; worker++)
            total += self.surveyors[worker].in_call ? self.surveyors[worker].in_call[region] : 0;
        survey->in_call[region] = (double)total;
    }
    for (surveyor *own = self.surveyors; own < self.surveyors + job->threads; own++) {
        rs_reader_destroy(&own->reader);
        rs_region_times_release(&own->times);
        free(own->in_call);
    }
    free(self.surveyors);
    free(self.is_call);
    return done;
}

bool rs_survey_is_one_way(const rs_survey *survey, uint32_t rank, rs_wait_kind kind)
{
    const rs_rank_totals *totals = &survey->ranks[rank];
    return kind == RS_WAIT_LATE_SENDER ? totals->received * 2 < totals->sent : totals->sent * 2 < totals->received;
}

void rs_survey_release(rs_survey *survey)
{
    free(survey->minor);
    free(survey->roles);
    free(survey->ranks);
    free(survey->in_call);
    *survey = (rs_survey){0};
}
