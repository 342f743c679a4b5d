suites += {'window': [files('actions.c', 'history.c', 'moments.c'), app_dep]}
