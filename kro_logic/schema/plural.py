"""The plural that kro gives a kind: `Pluralize` of gobuffalo/flect v1.0.3, oddities included."""

from __future__ import annotations

from functools import cache

# Entries are `singular>plural`, or one word that stays as it is.

# Whole words that the endings would treat otherwise. flect upper-cases an acronym before it
# looks at the ending, which garbles those that end in `s`.
_WORDS = """
    adieus aes>aesAESes alias>aliases axis>axes bss>bssBSSes cmos>cmosCMOSes des>desDESes dice
    die>dice dns>dnsDNSes eia>eias ess>essESSes fcs>fcsFCSes formulae https>httpsHTTPSes
    ids>idsIDSes ips>ipsIPSes lice louse>lice mpls>mplsMPLSes octopi ox>oxen oxen pots>potsPOTSes
    ssh>sshs tia>tias
"""

# The first entry that fits decides. A kind that already ends in its plural stays as it is.
_ENDINGS = """
    graffiti shoe>shoes formula>formulas agenda>agendas pretorium>pretoriums cookie>cookies
    movie>movies move>moves hive>hives chive>chives thief>thieves hoof>hoofs dwarf>dwarfs rice news
    money jeans information equipment tomato>tomatoes potato>potatoes buffalo>buffaloes
    topaz>topazes ache>aches pause>pauses muse>muses misuse>misuses house>houses fuse>fuses
    excuse>excuses cruse>cruses clause>clauses cause>causes abuse>abuses vedalia>vedalias
    basis>bases base>bases testis>testes thesis>theses oasis>oases genesis>geneses
    ellipsis>ellipses crisis>crises helix>helices radix>radices appendix>appendices vortex>vortices
    vertex>vertices latex>latices index>indices codex>codices apex>apices uva>uvae
    praecava>praecavae postcava>postcavae larva>larvae vita>vitae minutia>minutiae
    differentia>differentiae vertebra>vertebrae alumna>alumnae genus>genera corpus>corpora
    syllabus>syllabi radius>radii octopus>octupuses nucleus>nuclei locus>loci focus>foci
    coccus>cocci cactus>cacti bacillus>bacilli alumnus>alumni quota>quotas curriculum>curriculums
    symposium>symposia auditorium>auditoria aquarium>aquaria stadium>stadiums medium>media media
    taxon>taxa phenomenon>phenomena noumenon>noumena mitochondrion>mitochondria lexicon>lexica
    ganglion>ganglia criterion>criteria bureau>bureaus fabliau>fabliaux adieu>adieux person>people
    woman>women tooth>teeth mouse>mice human>humans man>men goose>geese foot>feet child>children
    you tuna trout swine species shrimp sheep series salmon police moose fish deer chassis blues
    bison beef aircraft tive>tives eaf>eaves oaf>oaves afe>aves arf>arves rfe>rves rf>rves lf>lves
    fe>ves ay>ays ey>eys oy>oys quy>quies uy>uys y>ies eau>eaux bula>bulae dula>bulae lula>bulae
    nula>bulae vula>bulae hedron>hedra ium>ia seum>seums eum>ea oum>oa stracum>straca dum>da
    elum>ela ilum>ila olum>ola ulum>ula llum>lla ylum>yla imum>ima ernum>erna gnum>gna brum>bra
    crum>cra terum>tera serum>sera trum>tra antum>anta atum>ata entum>enta etum>eta itum>ita
    otum>ota utum>uta ctum>cta ovum>ova trix>trices iasis>iases mesis>meses kinesis>kineses
    resis>reses gnosis>gnoses opsis>opses ysis>yses ouse>ouses lause>lauses us>uses ch>ches io>ios
    sh>shes ss>sses ez>ezzes iz>izzes tz>tzes zz>zzes ano>anos lo>los to>tos oo>oos o>oes x>xes
"""


def _pairs(table: str) -> list[tuple[str, str]]:
    entries = (entry.partition(">") for entry in table.split())
    return [(singular, plural or singular) for singular, _, plural in entries]


_WORD_PLURALS = dict(_pairs(_WORDS))
_ENDING_PLURALS = _pairs(_ENDINGS)


@cache
def _ending_in(letter: str) -> list[tuple[str, str]]:
    return [pair for pair in _ENDING_PLURALS if letter in (pair[0][-1], pair[1][-1])]


def pluralize(lower_kind: str) -> str:
    if lower_kind in _WORD_PLURALS:
        return _WORD_PLURALS[lower_kind]
    for singular, plural in _ending_in(lower_kind[-1:]):
        if lower_kind.endswith(plural):
            return lower_kind
        if lower_kind.endswith(singular):
            return lower_kind.removesuffix(singular) + plural
    return lower_kind if lower_kind.endswith("s") else lower_kind + "s"
