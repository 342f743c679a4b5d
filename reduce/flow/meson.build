flow_sources = files('accumulator.c', 'columns.c', 'fields.c', 'flow.c', 'formula.c', 'functions.c', 'quantiles.c',
  'quantity.c', 'run.c', 'tokens.c', 'typing.c',
  'operators/bin.c', 'operators/derive.c', 'operators/filter.c', 'operators/group.c', 'operators/join.c',
  'operators/metric.c', 'operators/operators.c', 'operators/sddf.c', 'operators/select.c', 'operators/sort.c',
  'operators/source.c')
