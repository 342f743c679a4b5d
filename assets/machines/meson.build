assets += files('ethernet.ini', 'ideal.ini', 'infiniband.ini')
