/* The part of a command's help that lists the charts and their options. */
#pragma once

void rs_chart_help(void);
