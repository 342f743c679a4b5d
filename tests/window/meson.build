suites += {'window': [
  files('actions.c', 'afterglow.c', 'chooser.c', 'filter_form.c', 'finder.c', 'flow_editor.c', 'history.c', 'live.c',
    'lobby.c', 'moments.c', 'pilot.c', 'quiz.c', 'render_line.c', 'settings.c', 'smoothing.c', 'tours.c'),
  [app_dep, support_dep]]}

if have_mpi
  executable('steered_job', 'steered_job.c', dependencies: mpi_dep, override_options: unsanitized)
endif
