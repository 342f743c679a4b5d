/* The traces that the tools write, opened as sources. */
#pragma once

#include "reduce/query/source.h"

typedef struct halo {
    rs_source *source; /* the caller destroys it */
    rs_rank_set ranks;
    rs_window work; /* from MPI_Init to MPI_Finalize */
} halo;

/* `words` are those of halo_otf2 after the folder: "16 40 slow=3:50". */
halo halo_open(const char *words);

/* That of sensors_otf2, for the caller to destroy. */
rs_source *sensors_open(void);
