"""The one exception that namedrop raises for a fault its user can mend."""


class NamedropError(Exception):
    """Bad input or a damaged file. The message is one line that names the cause and the fix."""
