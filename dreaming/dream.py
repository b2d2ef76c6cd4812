"""What the passes of one dream share."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from kb.access import Actor
from kb.actions.changesets import open_changeset
from kb.jobs.progress import Progress
from kb.models import Artifact, ChangeSet, Job, Space


@dataclass(frozen=True)
class Dream:
    job: Job
    progress: Progress

    @property
    def space(self) -> Space:
        return self.job.in_space

    @property
    def is_thorough(self) -> bool:
        """A command runs all due work to its end. A worker leaves what is past a pass's budget."""
        return self.job.in_foreground

    @property
    def reader(self) -> Actor:
        return Actor.dreaming(self.space)

    @property
    def pages(self) -> QuerySet[Artifact]:
        return Artifact.objects.visible_to(self.reader).filter(space=self.space)

    def writer(self) -> Actor:
        """Opens the change set on first use, so that a dream with nothing to write leaves none.

        Call it outside any transaction that may be rolled back.
        """
        if (changeset := self.job.changeset) is None:
            with transaction.atomic():
                self.job.changeset = changeset = open_changeset(
                    actor=self.reader, space=self.space, kind=ChangeSet.Kind.DREAM
                )
                self.job.save(update_fields=["changeset"])
        return self.reader.within(changeset)
