/* Any bytes as a text in another tool's syntax. What is written is valid UTF-8, and cannot steer a terminal. */
#pragma once

#include <stdio.h>

void rs_quote_json(FILE *stream, const char *text);

/* As SDDF's names and attributes are written. */
void rs_quote_sddf(FILE *stream, const char *text);

/* As the value of one of SDDF's arrays of characters. */
void rs_quote_sddf_array(FILE *stream, const char *text);
