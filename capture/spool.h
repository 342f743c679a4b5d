/* Keeps a process's files on its own node, while another process copies them to the recording. */
#pragma once

/* The folder to write to: a new spool, or the recording's own if none is wanted or can be made. */
const char *rs_spool_open(void);

/* Waits, for a bounded time, until all has been copied. */
void rs_spool_close(void);
