pattern_sources = files('behaviour.c', 'groups.c', 'idleness.c', 'iterations.c', 'loops.c', 'neighbourhood.c',
  'openmp.c', 'peers.c', 'repeats.c', 'stretches.c', 'suspects.c')
