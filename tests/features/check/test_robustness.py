"""Seeded properties of the whole check, over mutants of the fixtures and random schemas."""

import copy
from random import Random

import pytest
from mutations import ODD_TEXTS, declaration, mutant
from rgd_files import config_map, instance, rgd, write

import kro_logic
from kro_logic.base.options import Options
from kro_logic.model import jobs
from kro_logic.model.analysis import analyse

pytestmark = pytest.mark.usefixtures("tracebacks")

BUILT_IN = ["string", "integer", "boolean", "object"]


@pytest.fixture(scope="module")
def tracebacks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KRO_LOGIC_TRACEBACK", "1")
        yield


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """One mutant a file. Its kind is its own, so that it has no bearing on the others."""
    folder, written = tmp_path_factory.mktemp("mutants"), []
    for seed in range(100):
        document = mutant(Random(seed))[0]
        spec = document.get("spec")
        if isinstance(spec, dict) and isinstance(spec.get("schema"), dict):
            spec["schema"]["kind"] = f"Mutant{seed}"
            written.append(write(folder / f"{seed:03}.yaml", document))
    return written


def check(paths, **settings):
    return kro_logic.check(paths, config=False, show_notes=True, **settings)


def own_findings(report, files):
    """All but those that are about several documents."""
    return [
        each
        for each in report.findings
        if each.span.file in files
        and each.category != "repository"
        and each.rule != "missing-schema"
    ]


@pytest.fixture(scope="module")
def report(files, tracebacks):
    return check(files, jobs=1)


def test_refused_means_that_there_is_a_refusal(report):
    refused = {each.file for each in report.documents if each.verdict == "refused"}
    assert refused == {each.span.file for each in report.findings if each.category == "refusal"}
    assert 10 < len(refused) < len(report.documents) - 10


def test_findings_do_not_depend_on_jobs(files, report, monkeypatch):
    monkeypatch.setattr(jobs, "_IN_PROCESS", 1000)
    assert check(files, jobs=3) == report


def test_findings_do_not_depend_on_the_batch(files, report):
    random = Random(0)
    for count in (1, 1, 5, 30):
        some = random.sample(files, count)
        assert own_findings(check(some, jobs=1), some) == own_findings(report, some)


def test_any_declaration_under_any_name_gets_a_verdict(tmp_path):
    random = Random(0)
    documents = [
        rgd(
            [config_map("map", {"key": "${json.marshal(schema.spec)}"})],
            {"field": declaration(random), random.choice(ODD_TEXTS): "string"},
            f"Kind{number}",
            types={"A": {"a": declaration(random, BUILT_IN)}, "B": "[]A", "C": "B"},
        )
        for number in range(60)
    ]
    verdicts = [each.verdict for each in check(write(tmp_path / "a.yaml", *documents)).documents]
    assert len(verdicts) == 60 and set(verdicts) == {"accepted", "refused"}


def random_fields(random, names):
    """Mappings whose strings name earlier types, some of them inside containers."""
    leaves = ["string | required=true", "integer | minimum=1", "[]string", "boolean | default=true"]
    uses = [prefix + name for name in names for prefix in ("", "", "[]", "map[string]")]
    return {f"field{n}": random.choice(random.choice([leaves, uses or leaves])) for n in range(3)}


def replaced(value, change):
    if isinstance(value, dict):
        return {key: replaced(inner, change) for key, inner in value.items()}
    return change(value)


def renamed(spec, types):
    """The new names sort the other way round."""
    names = dict(zip(types, ["Zebra", "Yak", "Wolf"], strict=True))

    def change(text):
        return text[:-2] + names[text[-2:]] if text[-2:] in names else text

    return replaced(spec, change), {names[name]: replaced(types[name], change) for name in types}


def inlined(spec, types):
    def change(text):
        return copy.deepcopy(replaced(types[text], change)) if text in types else text

    return replaced(spec, change), replaced(types, change)


@pytest.mark.parametrize("rewrite", [renamed, inlined])
def test_a_custom_type_is_only_its_expansion(rewrite, tmp_path):
    documents = []
    for seed in range(25):
        random, types = Random(seed), {}
        for name in ("T0", "T1", "T2"):
            types[name] = random_fields(random, types)
        spec = random_fields(random, types) | {"outer": "T2"}
        assert rewrite(spec, types) != (spec, types)
        documents += [
            rgd([config_map("map")], each, f"Kind{seed}", types=custom)
            for each, custom in ((spec, types), rewrite(spec, types))
        ]
    options = Options(select=("refusal",))
    compiled = analyse([write(tmp_path / "a.yaml", *documents)], options).rgds
    assert {each.verdict for each in compiled} == {"accepted"}
    assert [each.crd for each in compiled[::2]] == [each.crd for each in compiled[1::2]]


def test_any_bounds_survive_the_search_and_the_examples(tmp_path):
    """kro and the API server take negative, reversed and enormous bounds."""
    random, documents = Random(0), []
    for number in range(30):
        length, most, items, size = (random.choice([-1, 0, 2, 200, 2**33]) for _ in range(4))
        spec = {
            "text": f'string | required=true pattern="^a+$" minLength={length} maxLength={most}',
            "list": f"[]string | required=true minItems={items} maxItems={size}",
        }
        data = {"key": "${schema.spec.text.split('a')[1] + schema.spec.list[1]}"}
        documents.append(rgd([config_map("map", data)], spec, f"Kind{number}"))
    file = write(tmp_path / "a.yaml", *documents)
    assert {each.verdict for each in check(file).documents} == {"accepted"}
    assert kro_logic.render(file, example=True, config=False).instances


def test_any_expression_in_a_selector_can_be_compared(tmp_path):
    texts = ["${true}", "${true} ", "a${true}", "${a}${b}", "${", "true", "${[1] // c\n}"]
    random = Random(0)

    def side(name):
        resources = [
            config_map("map", includeWhen=[text], forEach=[{"item": random.choice(texts)}])
            for text in random.sample(texts, len(texts))
        ]
        documents = (rgd([each], kind=f"Kind{n}") for n, each in enumerate(resources))
        return write(tmp_path / name, *documents)

    assert len(kro_logic.diff(side("old.yaml"), side("new.yaml"), config=False).upgrades) == 7


def test_a_flux_variable_in_place_of_a_collection(tmp_path):
    resource = config_map("map", name="$${string(entry)}", forEach=[{"entry": "${ITEMS}"}])
    file = write(tmp_path / "a.yaml", rgd([resource]), instance())
    assert check(file, flux=True).documents[0].verdict == "unknown"
    rendered = kro_logic.render(file, flux=True, config=False)
    assert any("Flux variable" in each.message for each in rendered.findings)
