if have_mpi
  executable('imbalance', 'imbalance.c', c_args: strict, dependencies: [mpi_dep, cc.find_library('m')],
    override_options: unsanitized, install: true, install_dir: private_folder)
  executable('deadlock', 'deadlock.c', c_args: strict, dependencies: mpi_dep, override_options: unsanitized)
endif
