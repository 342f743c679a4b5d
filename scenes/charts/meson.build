chart_sources = files('axes.c', 'charts.c', 'host.c', 'listing.c', 'plot.c', 'scope.c', 'tints.c')

chart_sources += files('differences.c', 'functions.c')

chart_sources += files('activity.c', 'bins.c', 'histogram.c', 'key.c', 'matrix.c', 'matrix_mouse.c', 'shading.c')
chart_sources += files('call_tree.c', 'factor_tree.c', 'flame.c', 'paths.c', 'rank_bars.c', 'relatives.c')
chart_sources += files('draft.c', 'flow_graph.c', 'layers.c')
chart_sources += files('collectives.c', 'counters.c', 'heat_map.c')
