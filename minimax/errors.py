"""The errors that a user can cause. The command line prints each as one line and exits 2."""


class MinimaxError(Exception):
    """Base of every error that is the input's fault rather than the solver's."""


class InputError(MinimaxError, ValueError):
    """A name, number, history, file or callback that cannot be used."""


class UnsupportedError(MinimaxError):
    """The class lacks something that the request needs."""

    @classmethod
    def lacking(cls, game: object, what: str) -> "UnsupportedError":
        return cls(f"this needs {what}, which {game} does not offer")

    @classmethod
    def missing_extra(cls, feature: str, extra: str) -> "UnsupportedError":
        return cls(f"{feature} needs an extra; run: pip install 'minimax-regret[{extra}]'")


class LimitError(MinimaxError):
    """The work does not fit the limits on time or memory."""
