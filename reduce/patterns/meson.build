pattern_sources = files(
  'idleness.c',
  'neighbourhood.c',
  'openmp.c',
  'peers.c',
  'stretches.c',
  'suspects.c',
)
