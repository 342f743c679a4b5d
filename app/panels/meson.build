add_languages('cpp', native: false)

# The toolkit's shim is the only C++, and so has a library of its own.
toolkit_needs = [base_dep]
foreach name : ['imgui', 'epoxy', 'freetype2']
  toolkit_needs += dependency(name, include_type: 'system')
endforeach
toolkit_library = static_library('toolkit', 'toolkit.cpp',
  cpp_args: ['-Wconversion', '-Wshadow', '-fno-exceptions', '-fno-rtti'], dependencies: toolkit_needs)

app_needs += [declare_dependency(link_with: toolkit_library), scenes_dep, render3d_dep]
app_sources += files('abnormal.c', 'actions.c', 'bookmark_panel.c', 'bookmarks.c', 'bottom_bar.c', 'button.c',
  'chart_options.c', 'chips.c', 'chooser.c', 'console.c', 'culprits.c', 'description.c', 'desk.c', 'disposal.c',
  'dock.c', 'efficiency.c', 'filter_form.c', 'filter_offers.c', 'filter_panel.c', 'finder.c', 'findings.c',
  'flow_editor.c', 'flow_form.c', 'fonts.c', 'help.c', 'history.c', 'icons.c', 'layout.c', 'legend.c', 'lettering.c',
  'lineups.c', 'lining.c', 'live.c', 'live_control.c', 'main_menu.c', 'menu.c', 'metric_menu.c', 'mixer.c',
  'mixer_choices.c', 'mixer_legend.c', 'opening.c', 'overview.c', 'paints.c', 'pane.c', 'panels.c', 'profile.c',
  'reconnection.c', 'renewal.c', 'renumbering.c', 'round.c', 'run_headings.c', 'search.c', 'second_run.c',
  'selection.c', 'side.c', 'slider.c', 'smoothing.c', 'sort_menu.c', 'space_actions.c', 'toolbar.c', 'tools.c',
  'top_bar.c', 'touring.c', 'ui.c')
