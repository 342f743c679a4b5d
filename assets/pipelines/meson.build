assets += files('bandwidth.ini', 'blame.ini', 'chatter.ini', 'imbalance.ini', 'latency.ini', 'noise.ini')
