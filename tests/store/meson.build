suites += {'store': [files('abnormal.c','sorter.c', 'visits.c', 'waits.c'), [support_dep]]}
