"""Who may read the dashboard: the account that started it or, with a token, whoever has that."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def can_tell_accounts(listener: socket.socket) -> bool:
    """Found by trying, since only Linux has the table, and an emulation of it may leave that empty."""
    return sys.platform == "linux" and is_own_socket(listener.getsockname()[1], 0)


def is_own_socket(port: int, other_port: int) -> bool:
    """Whether this account has the socket on 127.0.0.1 that goes from one port to the other."""
    loopback = f"{int.from_bytes(socket.inet_aton('127.0.0.1'), sys.byteorder):08X}"
    for table in _TABLES:
        with suppress(OSError), table.open() as rows:
            for row in rows:
                _, here, there, _, _, _, _, account, _, inode = row.split()[:10]
                # A socket that has been closed has no inode, and is listed as root's.
                if (
                    here.endswith(f"{loopback}:{port:04X}")
                    and there.endswith(f":{other_port:04X}")
                    and inode != "0"
                ):
                    return int(account) == os.geteuid()
    return False
