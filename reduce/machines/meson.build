machine_sources = files('algorithms.c', 'calibration.c', 'contention.c', 'figure.c', 'machines.c', 'measured.c',
  'placement.c', 'reader.c', 'simple.c')
