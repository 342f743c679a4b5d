/* JSON values, on standard output. */
#pragma once

/* Bytes that are not UTF-8 become the replacement character. */
void rs_json_text(const char *text);

/* The fewest digits that read back as the same number; null for one that has no value. */
void rs_json_number(double number);
