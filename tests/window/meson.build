suites += {'window': [files('actions.c', 'afterglow.c', 'chooser.c', 'filter_form.c', 'flow_editor.c', 'history.c', 'moments.c', 'pilot.c', 'smoothing.c', 'tours.c'), [app_dep, support_dep]]}
