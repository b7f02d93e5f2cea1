"""Every predicate that is shared is declared once, and is used as it is declared."""

import ast
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pytest
from rule_atoms import atoms_in

import kro_logic
from kro_logic.features.policies.rewriting import REPORTS
from kro_logic.rulebook.files import ROOT
from kro_logic.rulebook.vocabulary import (
    declarations,
    predicates,
    read_declarations,
    reference_page,
    sorts,
    vocabulary_files,
)

OUTPUTS = "What checks derive"
TWO_MEANINGS = {"required_field"}  # both are documented
HOW = (
    "A line of rules/<folder>/vocabulary.lp reads `%! name(Sort, Role: Sort): one sentence.`; "
    "rules/sorts.lp has the sorts."
)
_CALL = re.compile(r'(?<!control\.)(?:add|ranked|atoms)\(\s*"[a-z]\w*",')
# The kinds of sort that can hold one and the same term.
_HOLDS = {
    "id": {"id"},
    "place": {"id", "compound"},
    "mixed": {"id", "compound", "text", "word"},
    "text": {"text"},
    "word": {"word", "compound"},
    "number": {"number"},
    "constant": {"text", "number", "word", "compound"},
    "term": {"id", "compound", "text", "word", "number"},
}


class Rules:
    """`texts` are rule files by their paths from `rules/`."""

    def __init__(self, texts):
        self.atoms = [atom for file, text in texts.items() for atom in atoms_in(file, text)]
        self.derived, self.read = defaultdict(set), defaultdict(set)
        for atom in self.atoms:
            (self.derived if atom.is_head else self.read)[atom.signature].add(atom.file)
        self.files = {
            signature: self.derived[signature] | self.read[signature]
            for signature in sorted({*self.derived, *self.read})
        }


@cache
def built_in():
    """The pack is left out: its files are policies, and are vetted as a user's are."""
    files = {file.relative_to(ROOT).as_posix(): file for file in Path(ROOT).rglob("*.lp")}
    texts = {n: f.read_text("utf-8") for n, f in files.items() if not n.startswith("pack/")}
    return Rules(dict(sorted(texts.items())))


@cache
def sources():
    package = Path(kro_logic.__file__).parent
    return {
        file.relative_to(package).as_posix(): file.read_text("utf-8")
        for file in package.rglob("*.py")
    }


def python_uses(file, text):
    """Each `add("name", …)` and `atoms("name", N)`, with its arity where that shows."""
    for found in _CALL.finditer(text):
        call = _call_at(text, found.start())
        name, *rest = call.args
        if call.func.id == "atoms":
            arity = getattr(rest[0], "value", None)
        elif any(isinstance(each, ast.Starred) for each in rest):
            arity = None
        else:
            arity = len(rest) + len(call.keywords)
        line = text.count("\n", 0, found.start()) + 1
        yield f"{file}:{line}", name.value, arity


def _call_at(text, start):
    for bracket in re.compile(r"\)").finditer(text, start):
        try:
            return ast.parse(text[start : bracket.end()], mode="eval").body
        except SyntaxError:
            continue


def named(signature):
    return "`{}/{}`".format(*signature)


def listed(files):
    return ", ".join(sorted(files)[:4])


def undeclared(rules):
    for signature, files in rules.files.items():
        if signature in declarations():
            continue
        about = f"{named(signature)} in {listed(files)}"
        if not rules.derived[signature]:
            yield f"{about} is misspelt, or Python states it: declare it."
        elif not rules.read[signature]:
            yield f"No rule reads {about}: delete it, or declare it if Python does."
        elif len(files) > 1:
            yield f"{about} is shared: declare it, or rename one if they mean different things."


def several_arities(rules):
    by_name = defaultdict(dict)
    for name, arity in {*rules.files, *declarations()}:
        by_name[name][arity] = rules.files.get((name, arity)) or {declarations()[name, arity].file}
    for name, files in sorted(by_name.items()):
        if len(files) > 1 and name not in TWO_MEANINGS:
            uses = "; ".join(f"{arity} in {listed(files[arity])}" for arity in sorted(files))
            yield f"`{name}` has several arities ({uses}): rename the newer."


def leaked_helpers(rules):
    for signature, files in rules.files.items():
        makers = rules.derived[signature]
        if len(files) > 1 and makers and all(file.startswith("checks/") for file in makers):
            if (declared := declarations().get(signature)) and declared.section == OUTPUTS:
                continue
            yield (
                f"{named(signature)} of {listed(makers)} is used outside that check: move its "
                f"rules to a shared file. If any check may add to it, declare it under "
                f"`%% {OUTPUTS}`."
            )


def in_several_steps(rules):
    """The rules of an earlier step do not run again on what a later one adds."""
    steps = defaultdict(dict)
    for atom in rules.atoms:
        declared = declarations().get(atom.signature)
        if atom.is_head and not (declared and declared.section == OUTPUTS):
            steps[atom.signature][atom.step] = atom.file
    for signature, files in steps.items():
        if len(files) > 1:
            yield f"{named(signature)} is derived in several steps ({files}): rename the later one."


def _shape(argument):
    if re.fullmatch(r'"(?:[^"\\]|\\.)*"', argument):
        return "text"
    if re.fullmatch(r"-?\d+", argument):
        return "number"
    if re.fullmatch(r"[a-z]\w*", argument):
        return "word"
    return "compound" if re.match(r"[a-z]\w*\(", argument) else None


def _overlap(one, other):
    kinds = sorts()[one].kind, sorts()[other].kind
    if kinds == ("id", "id"):
        return one == other
    return not _HOLDS[kinds[0]].isdisjoint(_HOLDS[kinds[1]])


def ill_sorted(rules):
    seen = defaultdict(dict)
    for atom in rules.atoms:
        declared = declarations().get(atom.signature)
        for argument, sort in zip(atom.args, declared.sorts, strict=True) if declared else ():
            if sort not in sorts():
                continue
            about = f"{atom.file}:{atom.line}: `{argument}` is a {sort} in `{declared}`"
            if argument[0].isupper() and argument.isidentifier():
                for other, name in seen[atom.rule, argument].items():
                    if not _overlap(sort, other):
                        yield f"{about}, and a {other} in `{name}`."
                seen[atom.rule, argument][sort] = atom.name
            elif (shape := _shape(argument)) and shape not in _HOLDS[sorts()[sort].kind]:
                yield f"{about}, which is no {shape}."


def expect_none(problems):
    problems = list(problems)
    if problems:
        pytest.fail("\n".join([*problems, HOW]))


def test_each_declaration_is_well_formed_and_stands_once():
    def problems():
        counts = Counter()
        for file in vocabulary_files():
            found = list(read_declarations(file))
            if len(found) != Path(ROOT, file).read_text("utf-8").count("%!"):
                yield f"{file} has a `%!` line that is no declaration."
            for each in found:
                counts[each.name, len(each.sorts)] += 1
                for sort in set(each.sorts) - set(sorts()):
                    yield f"{file}: `{each}` has the unknown sort {sort}; write `{sort}: <a sort>`."
                if not each.meaning.endswith("."):
                    yield f"{file}: the meaning of `{each.name}` is no sentence."
        yield from (f"{named(each)} is declared twice." for each in counts if counts[each] > 1)
        used = {sort for each in declarations().values() for sort in each.sorts}
        yield from (f"Nothing has the sort {sort}: delete it." for sort in set(sorts()) - used)

    expect_none(problems())


def test_what_is_shared_is_declared():
    expect_none(undeclared(built_in()))


def test_a_name_has_one_arity():
    expect_none(several_arities(built_in()))


def test_the_helpers_of_a_check_are_private():
    expect_none(leaked_helpers(built_in()))


def test_a_predicate_belongs_to_one_step():
    expect_none(in_several_steps(built_in()))


def test_rules_keep_to_the_sorts():
    expect_none(ill_sorted(built_in()))


def test_what_python_states_or_reads_is_declared():
    names = {name for name, _ in declarations()}
    uses = [use for file, text in sources().items() for use in python_uses(file, text)]
    uses = [use for use in uses if use[1] not in REPORTS]  # those are a policy's own
    assert ("site", 4) in {use[1:] for use in uses}
    expect_none(
        f"{place} uses {named((name, arity))}: declare it."
        for place, name, arity in uses
        if (name, arity) not in declarations() and not (arity is None and name in names)
    )


def test_no_declaration_is_stale():
    rules = built_in()
    in_python = set(re.findall(r'"(\w+)"', "".join(sources().values())))
    in_python |= set(re.findall(r"\^(\w+)\\\(", "".join(sources().values())))  # read as text

    def problems():
        for signature, declared in declarations().items():
            is_used_outside = signature[0] in in_python
            is_public = signature in predicates()
            about = f"{declared.file}: {named(signature)}"
            if not rules.derived[signature] and not is_used_outside:
                yield f"{about} is neither derived nor stated: delete it, and what reads it."
            elif not rules.files.get(signature) and not is_public:
                yield f"{about} is in no rule: delete it, and what states it."
            elif len(rules.files.get(signature, ())) == 1 and not (is_used_outside or is_public):
                yield f"{about} is private to {listed(rules.files[signature])}: delete the line."

    expect_none(problems())


def test_no_rule_file_repeats_a_declaration():
    expect_none(
        f"{file.relative_to(ROOT)}: delete `#defined`; a declaration takes its place."
        for file in Path(ROOT).rglob("*.lp")
        if "#defined" in file.read_text("utf-8")
    )


def test_the_page_is_generated_from_the_declarations():
    page = Path(__file__).parents[2] / "docs" / "vocabulary.md"
    hint = "run `python -m kro_logic.rulebook.vocabulary > docs/vocabulary.md`"
    assert page.read_text("utf-8") == reference_page(), hint


@pytest.mark.parametrize(
    ("test", "one", "other", "said"),
    [
        (undeclared, "finding(x, R) :- rgd(R), not extrnal(R, _).", "", "is misspelt"),
        (undeclared, "a(R) :- rgd(R).", "", "No rule reads `a/1`"),
        (undeclared, "a(R) :- rgd(R).", "finding(x, R) :- a(R).", "declare it, or rename"),
        (several_arities, "finding(x, R) :- rgd(R, _).", "", "`rgd` has several arities"),
        (leaked_helpers, "typeless(N) :- items(N, _).", ":- typeless(_).", "outside that check"),
        (in_several_steps, "typeless(1).", "#program search. typeless(2).", "several steps"),
        (ill_sorted, "finding(x, R) :- resource(R, G, _), rgd(R).", "", "and a Resource in"),
        (ill_sorted, 'finding(x, R) :- external(R, "name").', "", "which is no text"),
        (ill_sorted, "a(N) :- N = #count { R : resource(R, _, web) }.", "", "which is no word"),
    ],
)
def test_each_kind_of_slip_is_found(test, one, other, said):
    (problem,) = test(Rules({"checks/lint/one.lp": one, "checks/lint/other.lp": other}))
    assert said in problem
