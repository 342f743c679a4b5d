/* The part of a command's help that derives from the table of charts. */
#pragma once

#include "app/cli/arguments.h"

/* Names the charts, or if --chart is given, lists the options of each that it names. */
void rs_chart_help(const rs_arguments *arguments);
