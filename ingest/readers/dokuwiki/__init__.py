"""DokuWiki's data folder."""

from ingest.documents import Format
from ingest.readers.dokuwiki.layout import detect
from ingest.readers.dokuwiki.reader import read

FORMATS = [Format(name="dokuwiki", label="DokuWiki", detect=detect, read=read)]
