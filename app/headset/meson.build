app_args += '-DRS_HAVE_XR=@0@'.format(openxr.found().to_int())
app_sources += files('absence.c')
if openxr.found()
  app_sources += files('controls_slate.c', 'findings_slate.c', 'hands.c', 'slate.c', 'visit.c')
endif
