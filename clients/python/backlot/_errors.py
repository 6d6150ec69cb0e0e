class BacklotError(Exception):
    """Every failure that Backlot reports. `code` tells the kinds apart, such as "NOT_FOUND"."""

    def __init__(self, message: str, code: str = "INTERNAL") -> None:
        super().__init__(message)
        self.code = code


class BacklotWarning(UserWarning):
    """Something that did not stop the work, such as a texture that was skipped."""
