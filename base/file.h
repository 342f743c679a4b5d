/* Files: outputs that appear whole or not at all, read-only mappings and folders. */
#pragma once

#include "base/error.h"
#include "base/units.h"

/* A file that has no name until it is committed, so that a failure or a kill leaves nothing behind. */
typedef struct rs_output {
    int descriptor; /* open for reading and writing */
    char *path;
    char *temporary_path; /* only on file systems that have no nameless files */
    bool in_place;        /* the path is a device or a pipe, which is written directly */
} rs_output;

rs_output *rs_output_open(const char *path, rs_error *error);

/* Finds an unwritable place before long work begins. It leaves nothing. */
bool rs_output_check(const char *path, rs_error *error);

/* Gives the file its name, replacing what had it. */
bool rs_output_commit(rs_output *output, rs_error *error);

/* Discards the file unless it was committed. */
void rs_output_destroy(rs_output **output);

/* A nameless file in `folder` that vanishes when it is closed, or -1 with errno set. */
int rs_file_open_scratch(const char *folder);

/* These move every byte, or return false with errno set. The last two may run on many threads at once. */
bool rs_file_write(int descriptor, const void *bytes, size_t size);
bool rs_file_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset);
bool rs_file_read_at(int descriptor, void *bytes, size_t size, uint64_t offset);

typedef struct rs_mapping {
    const unsigned char *bytes; /* null for an empty file */
    size_t size;
} rs_mapping;

bool rs_mapping_open(rs_mapping *mapping, const char *path, rs_error *error);
bool rs_mapping_create(rs_mapping *mapping, int descriptor); /* false with errno set */
void rs_mapping_release(rs_mapping *mapping);

/* The user's home folder, or "." if there is none. */
const char *rs_folder_home(void);

/* $TMPDIR, or else /tmp. */
const char *rs_folder_for_scratch(void);

/* Makes the folder and its missing parents. */
bool rs_folder_create(const char *path, rs_error *error);

/* Folds the size and modification time of a file or folder, or its absence, into a hash. */
uint64_t rs_file_stamp(uint64_t hash, const char *path);
uint64_t rs_file_stamp_in(uint64_t hash, int folder, const char *name);

/* Whether a file, or all that is in a folder, has more bytes. It stops counting there. */
bool rs_path_exceeds(const char *path, uint64_t bytes);
