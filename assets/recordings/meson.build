assets += files('imbalance.rks', 'imbalance-fixed.rks')
