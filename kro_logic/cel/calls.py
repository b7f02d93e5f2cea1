"""What a call turns out to be: a macro, a function with a dotted name, or a plain call."""

from __future__ import annotations

from kro_logic.cel.signatures import qualified_names
from kro_logic.cel.syntax import CelSyntaxError, Expr

# How many leading arguments are variables, by a macro's name and number of arguments.
_VARIABLES = {
    ("all", 2): 1,
    ("exists", 2): 1,
    ("exists_one", 2): 1,
    ("filter", 2): 1,
    ("map", 2): 1,
    ("map", 3): 1,
    ("sortBy", 2): 1,
    ("optMap", 2): 1,
    ("optFlatMap", 2): 1,
    ("all", 3): 2,
    ("exists", 3): 2,
    ("exists_one", 3): 2,
    ("existsOne", 3): 2,
    ("transformList", 3): 2,
    ("transformList", 4): 2,
    ("transformMap", 3): 2,
    ("transformMap", 4): 2,
    ("transformMapEntry", 3): 2,
    ("transformMapEntry", 4): 2,
}
_WITHOUT_ACCUMULATOR = ("cel.bind", "optMap", "optFlatMap")
CONDITION_FIELDS = ("type", "status", "reason", "message")


def global_call(name: str, args: tuple[Expr, ...], start: int, end: int) -> Expr:
    if name != "has" or len(args) != 1:
        return Expr("call", name, args, start, end, start)
    field = args[0]
    if field.kind not in ("select", "has"):
        raise _refusal("`has` takes a field selection, such as `has(a.b)`", field)
    return Expr("has", field.name, field.args, start, end, field.at, field.value)


def member_call(
    target: Expr, name: str, args: tuple[Expr, ...], start: int, end: int, at: int
) -> Expr:
    if count := _VARIABLES.get((name, len(args))):
        if name == "sortBy" and target.kind in ("literal", "map", "message"):
            raise _refusal("`sortBy` sorts a list", target)
        variables = _variables(name, args[:count])
        return Expr("macro", name, (target, *args[count:]), start, end, at, variables)
    if target.kind == "ident":
        dotted = f"{target.name}.{name}"
        if dotted == "cel.bind" and len(args) == 3:
            return Expr("macro", dotted, args[1:], start, end, at, _variables(dotted, args[:1]))
        if dotted == "runtime.newCondition" and len(args) == 1:
            args = (_condition_fields(args[0]),)
        # kro has no set functions, so there a string may be called `sets`.
        elif dotted in qualified_names() and (dotted, len(args)) != ("sets.contains", 1):
            return Expr("call", dotted, args, start, end, target.start)
    return Expr("method", name, (target, *args), start, end, at)


def _variables(macro: str, args: tuple[Expr, ...]) -> tuple[str, ...]:
    for arg in args:
        if arg.kind != "ident":
            raise _refusal(f"`{macro}` needs the name of a variable here", arg)
        if arg.name == "__result__" and macro not in _WITHOUT_ACCUMULATOR:
            raise _refusal("`__result__` is reserved for the loop's own result", arg)
    if len(args) == 2 and args[0].name == args[1].name:
        raise _refusal(f"both variables are called `{args[0].name}`", args[1])
    return tuple(arg.name for arg in args)


def _condition_fields(fields: Expr) -> Expr:
    """The argument of `runtime.newCondition`, its bare keys made strings as kro's macro does."""
    if fields.kind != "map":
        raise _refusal("`runtime.newCondition` takes a map literal", fields)
    entries: dict[str, Expr] = {}
    for entry in fields.args:
        key, value = entry.args
        if key.kind != "ident" or key.name not in CONDITION_FIELDS:
            raise _refusal("expected `type`, `status`, `reason` or `message`, unquoted", key)
        if key.name in entries:
            raise _refusal(f"the condition's `{key.name}` is given twice", key)
        text = Expr("literal", "string", (), key.start, key.end, key.at, key.name)
        entries[key.name] = Expr("entry", "", (text, value), entry.start, entry.end, entry.at)
    for required in ("type", "status"):
        if required not in entries:
            raise _refusal(f"a condition needs a `{required}`", fields)
    return Expr("map", "", tuple(entries.values()), fields.start, fields.end, fields.at)


def _refusal(message: str, node: Expr) -> CelSyntaxError:
    return CelSyntaxError(message, node.start, node.end)
