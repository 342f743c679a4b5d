# The way from the installed program to its libraries, so that an installation can be moved.
way_to_private_folder = ''
foreach part : get_option('bindir').split('/')
  way_to_private_folder = way_to_private_folder / '..'
endforeach

app_sources += files('child.c', 'line.c', 'place.c', 'preload.c', 'record.c', 'team.c')
app_args += [
  '-DRS_HAVE_MPI=@0@'.format(have_mpi.to_int()),
  '-DRS_MPIEXEC="@0@"'.format(have_mpi ? mpiexec_path : 'mpiexec'),
  '-DRS_PRIVATE_FOLDER="@0@"'.format(way_to_private_folder / private_folder),
]
