/* The type of a formula: a column's type, and the powers of its units. */
#pragma once

#include "reduce/table.h"

typedef struct rs_quantity {
    rs_column_type type;
    int seconds;
    int bytes;
    bool loose; /* a plain number, which takes the unit of what it is added to or compared with */
} rs_quantity;

rs_quantity rs_quantity_of(rs_column_type type);

/* Units that no column type has give RS_COLUMN_NUMBER. */
rs_quantity rs_quantity_with(int seconds, int bytes, bool whole);

/* That of a mean of such values. */
rs_quantity rs_quantity_fractional(rs_quantity quantity);

/* Not text, a list or a condition. */
bool rs_quantity_is_number(rs_quantity quantity);

/* False unless the two can be compared. `common` is then a type that holds either. */
bool rs_quantity_unite(rs_quantity one, rs_quantity other, rs_quantity *common);

/* Whether it is a number in the unit of `type`. Any number or condition fits RS_COLUMN_NUMBER. */
bool rs_quantity_fits(rs_quantity quantity, rs_column_type type);

/* "a time", for messages. */
const char *rs_quantity_name(rs_quantity quantity);
