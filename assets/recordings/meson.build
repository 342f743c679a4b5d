assets += files()
