trace_sources += files('cache.c', 'digests.c', 'index.c', 'layout.c', 'mix.c', 'page.c', 'store.c', 'tiles.c', 'track.c',
  'counters.c', 'crew.c', 'joint.c', 'references.c', 'verify.c')
trace_sources += files(
  'build/blame.c', 'build/build.c', 'build/catalogue.c', 'build/collectives.c', 'build/intake.c', 'build/merge.c',
  'build/messages.c', 'build/neighbours.c', 'build/operations.c', 'build/order.c', 'build/origins.c', 'build/sorter.c', 'build/waits.c',
  'build/writer.c', 'build/abnormal.c', 'build/digesting.c', 'build/edges.c', 'build/tiling.c', 'build/leftovers.c', 'build/sampling.c',
  'build/census.c', 'build/pooling.c', 'build/shares.c', 'build/shipping.c', 'build/striping.c')
trace_sources += files(
  'clocks/corridor.c', 'clocks/testimony.c', 'clocks/reel.c', 'clocks/lines.c', 'clocks/links.c', 'clocks/maps.c', 'clocks/points.c',
  'clocks/dealing.c', 'clocks/repair.c', 'clocks/retimer.c', 'clocks/settling.c', 'clocks/smoothing.c', 'clocks/sweeping.c')
