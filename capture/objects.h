/* The program or library that an address lies in. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rs_object {
    char path[PATH_MAX]; /* empty for code that is in no file */
    uint64_t bias;       /* an address minus this is the file's own */
    unsigned char build[64];
    size_t build_size; /* of its build ID */
} rs_object;

/* Fills a zeroed object. */
void rs_object_find(rs_object *object, uintptr_t address);

/* Whether it is one of MPI's own libraries, such as a Fortran binding, or one that the user named. */
bool rs_object_is_skipped(const rs_object *object);

typedef enum rs_owner {
    RS_OWNER_UNKNOWN,
    RS_OWNER_TRACER,
    RS_OWNER_MPI,     /* the library and its components, but not its bindings */
    RS_OWNER_PROGRAM, /* any other, */
    RS_OWNER_TOOL,    /* until it is seen to pass calls on to MPI */
} rs_owner;

rs_owner rs_object_owner(uintptr_t address);
