module_sources = files('accesses.c', 'activity.c', 'breakdown.c', 'calltree.c', 'causes.c', 'clusters.c',
  'collectives.c', 'communicators.c', 'counted.c', 'counter_spread.c', 'counters.c', 'counts.c', 'critical_path.c',
  'efficiency.c', 'factors.c', 'findings.c', 'hang.c', 'histogram.c', 'logical.c', 'matrix.c', 'messages.c',
  'modules.c', 'outliers.c', 'phases.c', 'profile.c', 'ranks.c', 'sites.c', 'threads.c', 'topology.c', 'waits.c')
