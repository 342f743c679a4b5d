module_sources = files(
  'counts.c',
  'efficiency.c',
  'matrix.c',
  'messages.c',
  'modules.c',
  'profile.c',
  'ranks.c',
  'waits.c',
)
