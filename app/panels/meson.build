add_languages('cpp', native: false)

# The toolkit's shim is the only C++, and so has a library of its own.
toolkit_needs = [base_dep]
foreach name : ['imgui', 'epoxy', 'freetype2']
  toolkit_needs += dependency(name, include_type: 'system')
endforeach
toolkit_library = static_library('toolkit', 'toolkit.cpp',
  cpp_args: ['-Wconversion', '-Wshadow', '-fno-exceptions', '-fno-rtti'], dependencies: toolkit_needs)

app_needs += [declare_dependency(link_with: toolkit_library), scenes_dep, render3d_dep]
app_sources += files('abnormal.c', 'findings.c', 'round.c')
app_sources += files('chooser.c', 'metric_menu.c', 'space_actions.c', 'toolbar.c', 'tools.c')
app_sources += files('chart_options.c', 'dock.c', 'menu.c')
app_sources += files('chips.c', 'filter_form.c', 'filter_offers.c', 'filter_panel.c', 'lineups.c', 'lining.c', 'sort_menu.c')
app_sources += files('reconnection.c', 'run_headings.c', 'second_run.c')
app_sources += files('disposal.c', 'live.c', 'live_control.c', 'renewal.c', 'renumbering.c')
app_sources += files('flow_editor.c', 'flow_form.c')
app_sources += files('bookmarks.c', 'main_menu.c', 'paints.c', 'touring.c')
app_sources += files('console.c', 'mixer.c', 'mixer_choices.c', 'mixer_legend.c', 'slider.c', 'smoothing.c')
app_sources += files('actions.c', 'bottom_bar.c', 'button.c', 'culprits.c', 'description.c', 'desk.c', 'efficiency.c',
  'finder.c', 'fonts.c', 'help.c', 'history.c', 'icons.c', 'layout.c', 'legend.c', 'lettering.c', 'opening.c',
  'overview.c', 'pane.c', 'panels.c', 'profile.c', 'search.c', 'selection.c', 'side.c', 'top_bar.c', 'ui.c')
