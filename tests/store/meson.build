suites += {'store': [files('abnormal.c','limits.c', 'sorter.c', 'visits.c', 'waits.c'), [support_dep]]}
