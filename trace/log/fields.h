/* Reads records and their fields from bytes that are not trusted. */
#pragma once

#include "trace/log/encode.h"

/* A run of records, or the fields of one. Fields past the end read as zero, so that a record can gain fields. */
typedef struct rs_log_fields {
    const unsigned char *at;
    const unsigned char *end;
    bool damaged;
} rs_log_fields;

static inline uint64_t rs_log_get_number(rs_log_fields *fields)
{
    if (fields->at == fields->end)
        return 0;
    if (__builtin_expect(*fields->at < RS_LOG_MORE, true))
        return *fields->at++;
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && fields->at < fields->end; shift += RS_LOG_DIGIT_BITS) {
        unsigned char digit = *fields->at++;
        number |= (uint64_t)(digit & (RS_LOG_MORE - 1)) << shift;
        if (digit < RS_LOG_MORE)
            return number;
    }
    fields->damaged = true;
    return 0;
}

static inline int64_t rs_log_get_signed(rs_log_fields *fields)
{
    uint64_t number = rs_log_get_number(fields);
    return (int64_t)(number >> 1 ^ (0 - (number & 1)));
}

/* A number above the limit is damage, and reads as zero. */
static inline uint32_t rs_log_get_at_most(rs_log_fields *fields, uint32_t limit)
{
    uint64_t number = rs_log_get_number(fields);
    fields->damaged |= number > limit;
    return number > limit ? 0 : (uint32_t)number;
}

static inline uint32_t rs_log_get_rank(rs_log_fields *fields)
{
    return rs_log_get_at_most(fields, UINT32_MAX) - 1;
}

/* A length and so many bytes: a text, or a record's fields. */
static inline rs_log_fields rs_log_get_bytes(rs_log_fields *fields)
{
    uint64_t length = rs_log_get_number(fields);
    if (length > (uint64_t)(fields->end - fields->at)) {
        fields->damaged = true;
        length = 0;
    }
    fields->at += length;
    return (rs_log_fields){.at = fields->at - length, .end = fields->at};
}

/* False at the end of the records, and at damage. */
static inline bool rs_log_get_record(rs_log_fields *records, unsigned *kind, rs_log_fields *fields)
{
    if (records->at == records->end || records->damaged)
        return false;
    *kind = *records->at++;
    records->damaged = records->at == records->end;
    *fields = rs_log_get_bytes(records);
    return !records->damaged;
}

/* The problem that a PROBLEM record names, or RS_PROBLEM_COUNT for one that only a later release knows. */
static inline rs_problem rs_log_get_problem(rs_log_fields *fields)
{
    rs_log_fields name = rs_log_get_bytes(fields);
    size_t length = (size_t)(name.end - name.at);
    rs_problem problem = 0;
    while (problem < RS_PROBLEM_COUNT &&
           (strlen(rs_problem_name(problem)) != length || memcmp(rs_problem_name(problem), name.at, length) != 0))
        problem++;
    return problem;
}
