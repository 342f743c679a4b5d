/* Text for people: quantities with their units, and names from a trace made safe to show. */
#pragma once

#include <stdio.h>

#include "base/units.h"

/* A short text returned by value, so that `rs_label_time(t).text` can be an argument. */
typedef struct rs_label {
    char text[48];
} rs_label;

/* To four figures in the fitting unit: "1.204 s", "310 µs". */
rs_label rs_label_time(rs_time time);
rs_label rs_label_seconds(double seconds);

/* In the unit that fits `scale`, with the decimals that tell times `step` apart: "1.204005 s". For ticks and clocks. */
rs_label rs_label_instant(rs_time time, rs_time scale, rs_time step);

/* The fewest digits that read back as the same finite number, for other programs. */
rs_label rs_label_exact(double number);

rs_label rs_label_count(uint64_t count); /* "19,432" */
rs_label rs_label_bytes(uint64_t bytes); /* "7.97 MiB" */

/* Reads "768M", "2G", "1.5GiB". A plain number is MiB, unless it is so large that it must be bytes. */
bool rs_text_read_size(const char *text, uint64_t *bytes);

/* "s" unless the count is one. */
const char *rs_plural(uint64_t count);

enum { RS_REPLACEMENT_CHARACTER = 0xFFFD };

/* Decodes one character and steps over it. Bytes that are not UTF-8 give the replacement character; the end gives 0. */
uint32_t rs_text_next(const char **text);

/* Control characters, those that reorder text, and the replacement character. */
bool rs_text_is_unsafe(uint32_t character);

/* Prints with control characters and invalid bytes replaced, so that the text cannot steer a terminal. */
void rs_text_print(FILE *stream, const char *text);

/* What rs_text_print writes, as a new string. Release with free(). */
char *rs_text_safe(const char *text);

/* The characters that rs_text_print writes. */
size_t rs_text_length(const char *text);

/* Whether a line may break at that place of the text: at a blank, unless it parts a number from its unit. */
bool rs_text_breaks_at(const char *text, const char *place);

/* Finds the known word that a mistyped one is closest to: start with {.typed = word}, and offer each candidate. */
typedef struct rs_suggestion {
    const char *typed;
    const char *best; /* null while nothing is close */
    size_t distance;
} rs_suggestion;

void rs_suggestion_offer(rs_suggestion *suggestion, const char *candidate);
