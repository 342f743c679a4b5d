machine_sources = files('algorithms.c', 'contention.c', 'figure.c', 'machines.c', 'measured.c', 'placement.c',
  'reader.c', 'simple.c')
