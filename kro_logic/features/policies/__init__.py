"""Users' rules, and `rule`, `query`, `facts` and `why`."""
