/* Writing HTML. Whatever comes from a trace or a user goes through here, and so stays text. */
#pragma once

#include <stdio.h>

#include "base/units.h"

/* Safe in an element and in a quoted attribute. Only the start of a very long text is written. */
void rs_html_text(FILE *page, const char *text);

/* An element that holds the text. `opening` is a constant: the tag's name and its attributes. */
void rs_html_element(FILE *page, const char *opening, const char *text);

/* A paragraph in which `words in backquotes` are code. */
void rs_html_prose(FILE *page, const char *opening, const char *text);

/* A bar that is filled to `share`. */
void rs_html_bar(FILE *page, const char *class_name, double share);

/* A data URL. */
void rs_html_data(FILE *page, const char *media_type, const uint8_t *bytes, size_t size);
