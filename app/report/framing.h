/* The view that shows a finding, in the window and in a page's picture. */
#pragma once

#include "app/report/finding.h"
#include "reduce/query/source.h"
#include "scenes/view.h"

/* Shows the finding's stretch and its ranks, among few enough others to be read, and selects the worst. With no rank at
 * fault among `ranks` it shows them all. The camera eases back to where it frames what is shown. */
void rs_finding_frame(const rs_finding_row *finding, const rs_source *source, const rs_rank_set *ranks, rs_view *view);
