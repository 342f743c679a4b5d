/* Cuts a formula into its words. */
#pragma once

#include "base/settings.h"
#include "reduce/flow/quantity.h"

typedef enum rs_token_kind {
    RS_TOKEN_END,
    RS_TOKEN_CONSTANT, /* a number with its unit, or quoted text */
    RS_TOKEN_NAME,     /* of a column or a function; any text between backquotes */
    RS_TOKEN_SYMBOL,   /* also and, or, not and like. Other spellings, such as && and =, come as the usual one */
} rs_token_kind;

typedef struct rs_token {
    rs_token_kind kind;
    const char *start; /* in the formula */
    const char *text;  /* of a name or a symbol */
    rs_quantity quantity;
    rs_value value;
} rs_token;

/* Reads the token at *next and steps over it. Its texts are in the arena. */
bool rs_token_read(rs_token *token, const char **next, rs_file_line place, rs_arena *arena, rs_error *error);
