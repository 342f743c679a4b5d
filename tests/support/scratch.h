/* A folder for one test's files, which is removed when the test's process ends. */
#pragma once

/* The path of a file in it. It lasts as long as the process. */
const char *scratch_path(const char *name);
