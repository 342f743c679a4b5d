/* Ranks that wait for their turn: the earliest first, and on a tie the lowest. The zero value is empty. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

typedef struct rs_turn {
    rs_time time;
    uint32_t rank;
} rs_turn;

typedef RS_ARRAY(rs_turn) rs_agenda;

void rs_agenda_add(rs_agenda *agenda, rs_turn turn);

/* False if it is empty. */
bool rs_agenda_take(rs_agenda *agenda, uint32_t *rank);
