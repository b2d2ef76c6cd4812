"""The short link through which clients reach a socket whose own path is too long."""

import os
import stat
from contextlib import suppress

from config.database.layout import Layout
from config.errors import StartupError


def make_socket_link(layout: Layout) -> None:
    link = layout.socket_folder
    if link == layout.data:
        return
    with suppress(FileExistsError):
        link.parent.mkdir(mode=0o700)
    # Anyone can make a folder in /tmp, and could then point the link at their own server.
    status = link.parent.lstat()
    if status.st_uid != os.geteuid() or status.st_mode != stat.S_IFDIR | 0o700:
        raise StartupError(
            f"{link.parent} is not a private folder of yours. "
            "Remove it, or set LOREWELL_HOME to a shorter path."
        )
    if not link.is_symlink():
        link.symlink_to(layout.data)


def remove_socket_link(layout: Layout) -> None:
    if layout.socket_folder != layout.data:
        with suppress(OSError):
            layout.socket_folder.unlink()
