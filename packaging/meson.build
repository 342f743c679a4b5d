datadir = get_option('datadir')

# It finds the header from where it lies itself, so that an installation can be moved.
way_to_prefix = ''
foreach part : (datadir / 'pkgconfig').split('/')
  way_to_prefix = way_to_prefix / '..'
endforeach
configure_file(input: 'rankscape.pc.in', output: 'rankscape.pc', install_dir: datadir / 'pkgconfig',
  configuration: {'PREFIX': '${pcfiledir}' / way_to_prefix, 'INCLUDEDIR': '${prefix}' / get_option('includedir'),
    'VERSION': meson.project_version()})

install_subdir('../docs', install_dir: datadir / 'doc/rankscape')
install_data('../README.md', install_dir: datadir / 'doc/rankscape')

if viewer
  install_data('rankscape.desktop', install_dir: datadir / 'applications')
  install_data('rankscape.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
endif

if meson.can_run_host_binaries()
  describe = executable('describe', files('completion.c', 'describe.c', 'man.c', 'vocabulary.c'), c_args: strict,
    dependencies: app_dep)
  custom_target(output: 'man1', command: [describe, 'man', '@OUTPUT@'], install: true,
    install_dir: get_option('mandir'))
  custom_target(output: 'rankscape', command: [describe, 'bash'], capture: true, install: true, install_mode: 'rw-r--r--',
    install_dir: datadir / 'bash-completion/completions')
  custom_target(output: '_rankscape', command: [describe, 'zsh'], capture: true, install: true, install_mode: 'rw-r--r--',
    install_dir: datadir / 'zsh/site-functions')
endif
