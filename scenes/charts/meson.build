chart_sources = files('activity.c', 'axes.c', 'bins.c', 'call_tree.c', 'charts.c', 'collectives.c', 'counters.c',
  'differences.c', 'draft.c', 'factor_tree.c', 'flame.c', 'flow_graph.c', 'functions.c', 'heat_map.c', 'histogram.c',
  'host.c', 'key.c', 'layers.c', 'listing.c', 'matrix.c', 'matrix_mouse.c', 'paths.c', 'plot.c', 'rank_bars.c',
  'relatives.c', 'scope.c', 'shading.c', 'tints.c')
