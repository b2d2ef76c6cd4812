"""What a person can ask of imports: request, start, cancel, resume, promote, reconnect, sync.

These are the actions behind the screens, the API and the command. Each checks permission.
"""
