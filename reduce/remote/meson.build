remote_sources = files('address.c', 'answers.c', 'catalogue.c', 'codec.c', 'frames.c', 'link.c', 'planes.c',
  'queries.c', 'remote.c', 'results.c', 'rounding.c', 'server.c', 'shell.c', 'steps.c', 'tables.c')
