"""The one write path. Views, the API, importers and jobs all change the store through these.

An action checks permission itself, and commits its change and its audit event together.
"""
