"""From whatever a user hands over to a subject."""

import copy
import inspect
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from os import PathLike
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

import minimax
from minimax.classes.base import History
from minimax.errors import InputError
from minimax.formats.bits import Bits
from minimax.limits import Limits
from minimax.solver.solution import Solution
from minimax.verification.answers import fault_at
from minimax.verification.blocks import showing
from minimax.verification.lookups import file_function, mapping_function
from minimax.verification.online import Factory, Learner, Model, Online
from minimax.verification.programs import Piped, Program
from minimax.verification.subjects import Function, Setting, Subject, WholeSequence

Kind = Literal["auto", "function", "sequence", "factory"]

_HORIZON = {"n", "horizon", "T", "rounds"}
_EXPERT_COUNT = {"experts", "n_experts", "num_experts"}
_FACTORY_PARAMETERS = {"prefix", "seed", *_HORIZON, *_EXPERT_COUNT}
_BIT = {"bit", "y", "outcome", "label"}


class Request(NamedTuple):
    setting: Setting
    prefix: Bits
    """One that is in play."""
    limits: Limits
    seed: int
    sampled: bool = False
    kind: Kind = "auto"
    features: Callable[[History], Any] | None = None


def plug_in(given: Any, request: Request) -> Subject:
    if request.kind not in get_args(Kind):
        raise InputError(f"unknown kind {request.kind!r}; choose {', '.join(get_args(Kind))}")
    if request.kind != "auto" and not callable(given):
        raise InputError(f"the kind {request.kind} needs a function, not {reprlib.repr(given)}")
    subject = _subject(given, request)
    if request.features is not None and not isinstance(subject, Model):
        raise InputError("features are only for a model with partial_fit and predict_proba")
    return subject


def _subject(given: Any, request: Request) -> Subject:
    setting, kind = request.setting, request.kind
    if isinstance(given, Program):
        return Piped(setting, given)
    if isinstance(given, PathLike) or (isinstance(given, str) and given.lower().endswith(".csv")):
        return Function(setting, file_function(given, setting))
    if isinstance(given, str):
        return _named(given, request)
    if isinstance(given, Mapping):
        return Function(setting, mapping_function(given))
    if isinstance(given, Solution):
        given = given.predictor
    if kind == "auto" and not isinstance(given, type) and _is_player(given):
        return _online(partial(_copied, given), _copied(given, ()), request, sees_prefix=False)
    if not callable(given):
        raise InputError(
            "expected a function, a factory, an object with predict and update, a Program, a CSV "
            f"file or the name of a predictor, not {reprlib.repr(given)}"
        )
    if kind == "sequence":
        return WholeSequence(setting, _with_horizon(given, setting.n))
    certain = kind == "factory" or (kind == "auto" and isinstance(given, type))
    if certain or (kind == "auto" and _FACTORY_PARAMETERS.issuperset(_required(given))):
        factory = _factory(given, request)
        try:
            made = factory(request.prefix)
        except (Exception, SystemExit) as error:
            raise fault_at(request.prefix, error) from error
        if certain or _is_player(made) or not _parameters(given):
            return _online(factory, made, request, "prefix" in _parameters(given))
    return Function(setting, _with_horizon(given, setting.n))


def _named(name: str, request: Request) -> Subject:
    game, n, _ = request.setting
    if name == "playout" and not request.sampled:
        raise InputError(
            "playout is randomised: verify it with --samples; its mean is static-formula"
        )
    factory = minimax.predictors.predictor_factory(
        name, game, n, seed=request.seed, limits=request.limits
    )
    subject = Online(request.setting, factory)
    subject.is_ours = True
    return subject


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # Compiled code may not say.
        return {"history": inspect.Parameter("history", inspect.Parameter.VAR_POSITIONAL)}


def _required(function: Any) -> list[str]:
    return [
        name
        for name, p in _parameters(function).items()
        if p.default is p.empty and p.kind is not p.VAR_KEYWORD
    ]


def _with_horizon(function: Callable[..., Any], n: int) -> Callable[[History], Any]:
    """``function(history, n)``, or ``function(history)`` if it has no place for n."""
    parameters, required = _parameters(function), _required(function)
    variadic = any(p.kind is p.VAR_POSITIONAL for p in parameters.values())
    keyword = next((name for name in list(parameters)[1:] if name in {*_HORIZON, "N"}), None)
    if not parameters or (len(required) > 2 and not variadic):
        raise InputError(f"the function must take (history, n) or (history), not {(*required,)}")
    if keyword and (parameters[keyword].kind is inspect.Parameter.KEYWORD_ONLY or not required[1:]):
        return partial(function, **{keyword: n})
    return (lambda history: function(history, n)) if variadic or required[1:] else function


def _factory(make: Callable[..., Any], request: Request) -> Factory:
    """Gives `make` what its parameters name. Under sampling, each object gets a new seed."""
    (game, n, _), parameters = request.setting, _parameters(make)
    required = [
        p for p in _required(make) if parameters[p].kind is not inspect.Parameter.VAR_POSITIONAL
    ]
    unknown = [name for name in required if name not in _FACTORY_PARAMETERS]
    if unknown:
        raise InputError(
            f"the factory needs {unknown[0]}, and can be given only n, prefix, experts or seed; "
            "wrap it in a function that takes some of these"
        )
    fixed = {name: n for name in parameters if name in _HORIZON}
    fixed |= {name: game.expert_count(n) for name in parameters if name in _EXPERT_COUNT}
    seeds = count(request.seed << 20, int(request.sampled))
    takes_seed = "seed" in required or ("seed" in parameters and request.sampled)

    def factory(prefix: Bits) -> Any:
        extra: dict[str, Any] = {"prefix": prefix} if "prefix" in parameters else {}
        return make(**fixed, **extra, **({"seed": next(seeds) % 2**32} if takes_seed else {}))

    return factory


def _copied(prototype: Any, _prefix: Bits) -> Any:
    try:
        return copy.deepcopy(prototype)
    except Exception as error:
        raise InputError(
            f"the predictor cannot be copied ({error}); give a function that makes a new one"
        ) from error


def _has(made: Any, method: str) -> bool:
    return callable(getattr(made, method, None))


def _is_player(made: Any) -> bool:
    return any(_has(made, method) for method in ("predict", "weights", "partial_fit"))


def _online(factory: Factory, made: Any, request: Request, sees_prefix: bool) -> Online:
    """Tell an object's form from its methods."""
    setting, game, name = request.setting, request.setting.game, type(made).__name__
    if _has(made, "partial_fit"):
        if not _has(made, "predict_proba"):
            raise InputError(f"{name} has no predict_proba; for SGDClassifier, set loss='log_loss'")
        return Model(setting, factory, request.features)
    if not _has(made, "update") or not (_has(made, "predict") or _has(made, "weights")):
        raise InputError(
            f"{name} needs the methods predict and update, weights and update, or partial_fit and "
            "predict_proba"
        )
    asks = "predict" if _has(made, "predict") else "weights"
    ask, takes = getattr(made, asks), _required(made.update)
    # A nameless argument is advice, unless the game shows something else.
    shows_points = game.has_side_information and not isinstance(showing(game, 0)[0], tuple)
    needs = [name for name in _required(ask) if name != "shown"]
    advised = "advice" in _parameters(ask) or (bool(needs) and not shows_points)
    weights_first = not advised and (asks == "weights" or _gives_weights(ask))
    if advised or weights_first:
        usual = "losses" if weights_first else "bit"
        names = ["advice", "bit"] if len(takes) > 1 else [usual]
        updates = [
            _role(taken, otherwise) for taken, otherwise in zip([*takes, ""], names, strict=False)
        ]
        return Learner(setting, factory, asks, weights_first, updates)
    subject = Online(setting, factory)
    if game.prefix_length and not sees_prefix:
        subject.hints.append("it never saw the prefix: make it with a factory that takes `prefix`")
    return subject


def _gives_weights(predict: Callable[[], Any]) -> bool:
    with suppress(Exception, SystemExit):  # The check proper will meet the error, and report it.
        return np.size(predict()) > 1
    return False


def _role(parameter: str, otherwise: str) -> str:
    if parameter in _BIT:
        return "bit"
    return (
        "losses"
        if parameter.startswith("loss")
        else "advice"
        if parameter == "advice"
        else otherwise
    )
