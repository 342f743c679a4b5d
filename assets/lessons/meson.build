assets += files('imbalance.ini')
