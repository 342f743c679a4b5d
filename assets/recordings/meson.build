assets += files('imbalance.rks')
