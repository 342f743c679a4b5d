suites += {'window': [files('actions.c', 'afterglow.c', 'chooser.c', 'filter_form.c', 'finder.c', 'flow_editor.c',
  'history.c', 'lobby.c', 'moments.c', 'pilot.c', 'render_line.c', 'settings.c', 'smoothing.c', 'tours.c'),
  [app_dep, support_dep]]}
