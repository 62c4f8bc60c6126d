"""The one exception that namedrop raises for a problem that its user can fix."""

import errno


class NamedropError(Exception):
    """Bad input or a damaged file. The message is one line that names the cause and the fix."""


def remedy(error: OSError) -> str:
    """Return the advice to give for an error of the file system."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "free some space, or write to another disk"
    if isinstance(error, PermissionError):
        return "check its permissions, and close it in any other program"
    return "check the path"
