"""MediaWiki's XML dumps."""

from ingest.documents import Format
from ingest.readers.mediawiki.reader import detect, read

FORMATS = [Format(name="mediawiki", label="MediaWiki XML dump", detect=detect, read=read)]
