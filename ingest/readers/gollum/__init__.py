"""GitHub and Gollum wikis: a git repository with a file for each page."""

from ingest.documents import Format
from ingest.readers.gollum.reader import detect, read

FORMATS = [Format(name="gollum", label="GitHub or Gollum wiki", detect=detect, read=read)]
