suites += {'store': [files('abnormal.c', 'hang.c', 'limits.c', 'sorter.c', 'topology.c', 'visits.c', 'waits.c'), [support_dep]]}
