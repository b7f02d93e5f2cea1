"""A model's index, which only a stage that asks for it pays for."""

from editing import app

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.model.index import Place
from kro_logic.model.indexing import INDEXING

VALUE = ("spec", "resources", 0, "template", "data", "value")


def test_types_and_references(tmp_path):
    text = "${schema.spec.ports.map(p, string(p.number))[0]}"
    (tmp_path / "app.yaml").write_text(app(text))
    assert analyse([tmp_path], Options()).rgds[0].index is None
    index = analyse([tmp_path], Options(), stages=[INDEXING]).rgds[0].index
    types = [index.type_at(VALUE, text.index(word)) for word in ("ports", "p.n", "number", "0")]
    assert types == ["list(Port)", "Port", "int", None]
    uses = index.references(Place(("spec", "resources", 0, "id")))
    assert [each.place.path[2:] for each in uses] == [
        (1, "template", "metadata", "name"),
        (0, "id"),
    ]
