"""What surrounds graph.py and session.py: names, scopes, devices, collections and GraphDef."""
