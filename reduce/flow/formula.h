/* The arithmetic of pipeline files: `bytes / (receive_s - send_s) < 100MiB/s and not region like "MPI_*"`.
 *
 * Types and units are checked when a formula is read, so evaluating one cannot fail. What has no value, such as a
 * division by zero, is NAN, and so is whatever is computed from it. */
#pragma once

#include "base/settings.h"
#include "reduce/flow/quantity.h"

enum { RS_MOST_ARGUMENTS = 3 };

/* A call of a function or an operator, or else a constant, or else a column. */
typedef struct rs_formula {
    rs_quantity quantity;
    const struct rs_callable *function;
    const struct rs_formula *arguments[RS_MOST_ARGUMENTS];
    size_t argument_count;
    bool is_constant;
    rs_value constant; /* for a percentile, its share */
    size_t column;
} rs_formula;

typedef RS_ARRAY(rs_formula) rs_formulas;

/* What the names in a formula mean. */
typedef struct rs_scope {
    const rs_table *columns;
    /* For a formula about a group of rows, whose own `columns` are the group's keys; otherwise null. Its aggregates
     * read the columns of `members` and are added to `aggregates`. Their results follow the keys in the row. */
    const rs_table *members;
    rs_formulas *aggregates;
} rs_scope;

/* Reads a value of any type, text included. The result lasts as long as the arena. */
const rs_formula *rs_formula_parse(const rs_setting *setting, const rs_scope *scope, rs_arena *arena, rs_error *error);

/* Reads a key that takes a formula of the columns, in the unit of `type`. *formula is null if the key is absent. */
bool rs_formula_read(const rs_formula **formula, const rs_stanza *section, const char *key, rs_column_type type,
                     const rs_table *columns, rs_arena *arena, rs_error *error);

/* Reads a key that takes a constant such as `10ms`, in the unit of `type`. Leaves *number if the key is absent. */
bool rs_formula_constant(const rs_stanza *section, const char *key, rs_column_type type, double *number,
                         rs_error *error);

/* Every number is in `number`, whole or not, and a condition is 0 or 1. */
rs_value rs_formula_evaluate(const rs_formula *formula, const rs_value *row);

/* The same, as a column of the formula's type holds it. */
rs_value rs_formula_cell(const rs_formula *formula, const rs_value *row);
