"""The search index. All of it is derived from revisions, by kb.search.indexing."""

from django.db import models

from kb.models.accounts import Space
from kb.models.artifacts import Artifact


class SearchEntry(models.Model):
    """One text of an artifact. It has two while its head differs from its approved revision."""

    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="search_entries")
    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_index=False)
    for_people = models.BooleanField()
    for_agents = models.BooleanField()
    kind = models.CharField(max_length=40)
    title = models.TextField()
    description = models.TextField(blank=True)
    title_key = models.CharField(max_length=32, db_collation="C")
    fingerprint = models.CharField(max_length=64)
    # Lengths count weighted terms.
    length = models.IntegerField()
    passage_count = models.IntegerField()
    passages_length = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(
                fields=["space", "title_key"],
                include=["length", "passage_count", "passages_length"],
                name="search_entry_statistics",
            )
        ]


class Passage(models.Model):
    entry = models.ForeignKey(SearchEntry, models.CASCADE, related_name="passages", db_index=False)
    position = models.IntegerField()
    heading = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["entry", "position"], name="one_passage_per_position")
        ]


class Posting(models.Model):
    """A term in a passage, with all that BM25 needs, so that scoring reads only one index."""

    pk = models.CompositePrimaryKey("entry_id", "position", "term")
    # Checking a foreign key for each of a page's postings would cost more than writing them.
    entry = models.ForeignKey(
        SearchEntry, models.CASCADE, related_name="+", db_constraint=False, db_index=False
    )
    space_id = models.BigIntegerField()
    position = models.IntegerField()
    count = models.IntegerField()
    length = models.IntegerField()
    # The term's count in the whole page, on its first posting there; 0 on the others.
    page_count = models.IntegerField()
    page_length = models.IntegerField()
    term = models.TextField(db_collation="C")

    class Meta:
        indexes = [
            models.Index(
                fields=["space_id", "term"],
                include=["entry", "position", "count", "length", "page_count", "page_length"],
                name="posting_by_term",
            )
        ]
