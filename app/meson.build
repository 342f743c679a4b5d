app_needs = [reduce_dep]
app_args = [version_argument, '-DRS_HAVE_VIEWER=@0@'.format(viewer.to_int())]
app_sources = files('cli/arguments.c', 'cli/bar.c', 'cli/help.c', 'cli/json.c', 'cli/say.c',
  'cli/opening.c', 'cli/study.c', 'cli/summary.c', 'cli/tables.c')
app_sources += files('cli/filters.c', 'cli/lacks.c', 'cli/module_table.c')
app_sources += files('cli/output.c', 'cli/question.c', 'cli/series.c', 'commands/replay.c')
app_sources += files('cli/comparison.c', 'cli/verdict.c', 'commands/compare.c')
app_sources += files('cli/metric_table.c', 'cli/pipelines.c')
app_sources += files('commands/cache.c', 'commands/convert.c', 'listening/interruption.c')
app_sources += files('commands/demo.c', 'commands/index.c', 'commands/info.c', 'commands/record.c', 'commands/reduce.c')
app_sources += files('commands/calibrate.c', 'commands/serve.c')
app_sources += files('commands/synth.c')
app_sources += files('cli/look.c', 'commands/report.c')
subdir('launch')
subdir('report')
if viewer
  app_sources += files('cli/chart_help.c', 'cli/pairing.c', 'cli/preferences.c', 'cli/render_line.c', 'cli/staging.c')
  app_sources += files('cli/own_files.c', 'cli/stereo.c')
  app_sources += files('commands/learn.c', 'commands/listen.c', 'commands/render.c', 'commands/sounds.c', 'commands/view.c')
  subdir('export')
  subdir('headset')
  subdir('lessons')
  subdir('listening')
  subdir('lobby')
  subdir('panels')
  subdir('tours')
  subdir('what_if')
  subdir('window')
endif

app_library = static_library('app', app_sources, c_args: strict + app_args, dependencies: app_needs)
app_dep = declare_dependency(link_with: app_library, compile_args: app_args, dependencies: app_needs)
