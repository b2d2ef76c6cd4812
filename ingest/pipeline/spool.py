"""A source's text waits on disk between reading and writing, so memory stays flat."""

import os
import pickle
from dataclasses import dataclass
from typing import IO, Generic, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Spooled(Generic[T]):
    """A value in a temporary file that has no name, which only this process can reach."""

    file: IO[bytes]
    offset: int
    size: int

    def load(self) -> T:
        self.file.seek(self.offset)
        return cast(T, pickle.load(self.file))


def spool(file: IO[bytes], value: T) -> Spooled[T]:
    offset = file.seek(0, os.SEEK_END)
    pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
    return Spooled(file, offset, file.tell() - offset)
