from ingest.documents import Format

FORMATS: list[Format] = []
