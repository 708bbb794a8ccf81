"""The one error that bad input raises."""


class DataError(ValueError):
    """Input that cannot be read or fitted. The message names the cause and the way out."""
