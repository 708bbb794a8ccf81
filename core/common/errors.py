"""What bad input raises."""


class DataError(ValueError):
    """Input that cannot be read or fitted. The message names the cause and the way out."""


class NeedsScaling(DataError):
    """A fit that is beyond a computer's numbers as it stands, and that scaling would mend."""


class NoRoom(DataError):
    """Work that does not fit in the memory that is free now. It may fit later."""
