if have_mpi
  executable('imbalance', 'imbalance.c', c_args: strict, dependencies: [mpi_dep, cc.find_library('m')],
    override_options: unsanitized, install: true, install_dir: private_folder)
  executable('deadlock', 'deadlock.c', c_args: strict, dependencies: mpi_dep, override_options: unsanitized)

  # `learn --copy` hands these over. These targets tell the linter how to compile them.
  foreach name : course
    foreach program : [name, name + '-fixed']
      static_library('course-' + program, 'course' / program + '.c', c_args: strict, dependencies: mpi_dep,
        include_directories: include_directories('../capture/include'), override_options: unsanitized,
        build_by_default: false)
    endforeach
  endforeach
endif
