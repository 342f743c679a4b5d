assets += files('balance.ini')
