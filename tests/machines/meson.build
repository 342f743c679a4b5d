suites += {'machines': [files('../replay/play.c', 'rig.c', 'test_collectives.c', 'test_files.c', 'test_messages.c'),
  support_dep]}
