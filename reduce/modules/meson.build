module_sources = files(
  'causes.c',
  'counts.c',
  'critical_path.c',
  'efficiency.c',
  'findings.c',
  'logical.c',
  'matrix.c',
  'messages.c',
  'modules.c',
  'profile.c',
  'ranks.c',
  'waits.c',
)
