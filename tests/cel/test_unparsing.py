import pytest

from kro_logic.cel.parser import parse
from kro_logic.cel.unparsing import source_of


@pytest.mark.parametrize(
    "text",
    [
        "!(a || b) && -c.d[0] * (1 - -2) % 3u < 1.5e30 ? null : true",
        r"""'a"\n\\é😀\x00' + string(b'\xff') in ['', ?x.?y[?'z']]""",
        "has(a.b) && {'a': 1, ?2: b}.all(k, v, k.startsWith(v))",
        "cel.bind(x, [1].map(y, y > 0, y), size(x) != optional.of(x).optMap(z, z).value())",
    ],
)
def test_the_text_gives_the_same_tree(text):
    def shape(tree):
        return [(node.kind, node.name, node.value, len(node.args)) for node in tree.walk()]

    assert shape(parse(source_of(parse(text)))) == shape(parse(text))
