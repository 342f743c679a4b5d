app_needs = [reduce_dep]
app_args = [version_argument, '-DRS_HAVE_VIEWER=@0@'.format(viewer.to_int())]
app_sources = files(
  'cli/arguments.c', 'cli/bar.c', 'cli/comparison.c', 'cli/filters.c', 'cli/help.c', 'cli/interruption.c', 'cli/json.c',
  'cli/lacks.c', 'cli/look.c', 'cli/metric_table.c', 'cli/module_table.c', 'cli/opening.c', 'cli/output.c', 'cli/pipelines.c',
  'cli/question.c', 'cli/say.c', 'cli/series.c', 'cli/study.c', 'cli/summary.c', 'cli/tables.c', 'cli/verdict.c',
  'commands/cache.c', 'commands/calibrate.c', 'commands/command.c', 'commands/compare.c', 'commands/convert.c',
  'commands/demo.c', 'commands/index.c', 'commands/info.c', 'commands/joint_index.c', 'commands/record.c',
  'commands/reduce.c', 'commands/replay.c', 'commands/report.c', 'commands/serve.c', 'commands/synth.c',
  'commands/table.c')
subdir('launch')
subdir('report')
if viewer
  app_sources += files(
    'cli/chart_help.c', 'cli/own_files.c', 'cli/pairing.c', 'cli/preferences.c', 'cli/render_line.c', 'cli/staging.c',
    'cli/stereo.c', 'commands/learn.c', 'commands/listen.c', 'commands/render.c', 'commands/sounds.c',
    'commands/view.c')
  foreach folder : ['export', 'headset', 'lessons', 'listening', 'lobby', 'panels', 'tours', 'what_if', 'window']
    subdir(folder)
  endforeach
endif

app_library = static_library('app', app_sources, c_args: strict + app_args, dependencies: app_needs)
app_dep = declare_dependency(link_with: app_library, compile_args: app_args, dependencies: app_needs)
