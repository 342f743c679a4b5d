assets += files('balance.ini', 'messages.ini', 'ranks.ini')
