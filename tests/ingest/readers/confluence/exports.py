"""Small XML exports, written as Confluence writes them."""

from ingest.readers.formats import detect_format
from tests.ingest.readers.files import MemoryFiles

REFERENCES = "space parent content containerContent originalVersion owningContent label homePage"


def entity(kind, key, /, **values):
    parts = [f'<id name="id">{key}</id>']
    for name, value in values.items():
        if isinstance(value, list):
            members = "".join(f'<element><id name="id">{one}</id></element>' for one in value)
            parts.append(f'<collection name="{name}">{members}</collection>')
        elif name in [*REFERENCES.split(), "creator"]:
            parts.append(
                f'<property name="{name}" class="X"><id name="id">{value}</id>\n</property>'
            )
        else:
            text = str(value).replace("]]>", "]] >")
            parts.append(f'<property name="{name}"><![CDATA[{text}]]></property>')
    return f'<object class="{kind}">{"".join(parts)}</object>\n'


def page(key, title, body="<p>Text.</p>", kind="Page", **values):
    """Its body comes first and names the page, which has no `bodyContents`, as in version 8."""
    values = {"contentStatus": "current", "space": 900, **values}
    content = entity("BodyContent", f"{key}00", body=body, bodyType=2, content=key)
    return content + entity(kind, key, title=title, **values)


def entities(*objects):
    space = entity("Space", 900, key="OPS", homePage=1)
    root = f'<hibernate-generic datetime="2025-01-01">{space}{"".join(objects)}</hibernate-generic>'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'


def read(*objects, files=None):
    source = MemoryFiles({"entities.xml": entities(*objects), **(files or {})})
    return list(detect_format(source).read(source))
