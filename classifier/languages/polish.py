"""Polish, with the seven markers of the paper's Table 1."""

from functools import partial

import regex

from classifier.languages.language import Language, Marker, Placement, word_list
from classifier.languages.lemmas import simplemma_for

# A mark opens where no word precedes it and no space follows, so that the text between two long
# quotations is not taken for a short one.
_QUOTATION = regex.compile(
    r"""(?<![\p{L}\p{N}])(?:["„“»«]|,,)(?!\s)(?=[^"„“”»«]{0,49}[\p{L}\p{N}])"""
    r"""[^"„“”»«\n]{1,50}?(?<!\s)(?:["”“«»]|'')(?![\p{L}\p{N}])"""
)

POLISH = Language(
    code="pl",
    name="Polish",
    # In the order of their share of idioms in Table 1.
    markers=(
        Marker.of_words("przysłowiowy", r"przys[łl]owiow\p{L}*", Placement.INSIDE, default=True),
        Marker.of_words("jak to się mówi", "jak to si[eę] m[oó]wi", Placement.ASIDE),
        Marker.of_words("jak to mówią", "jak to m[oó]wi[aą]", Placement.ASIDE),
        Marker.of_words("dosłownie", "dos[łl]ownie", Placement.ASIDE),
        Marker.of_words("tak zwany", r"tak zwan\p{L}*", Placement.INSIDE),
        Marker.of_words("tzw.", r"tzw\.?", Placement.INSIDE),
        Marker("quotation marks", _QUOTATION, Placement.AROUND),
    ),
    conjunctions=word_list("""
        a aby abym abyś abyście abyśmy acz aczkolwiek albo albowiem ale alias ani aniżeli atoli aż
        ażeby bądź bo bowiem by byle byleby bym byś byście byśmy chociaż chociażby choć choćby czy
        czyli dlatego dopóki dopóty gdy gdyby gdybym gdybyś gdybyście gdybyśmy gdyż i ilekroć iż
        iżby jakkolwiek jednak jednakże jeśli jeśliby jeżeli jeżeliby kiedy lecz lub mianowicie
        natomiast ni niemniej nim oraz otóż póki ponieważ przeto skoro tedy to toteż tudzież
        tymczasem tylko wprawdzie wszak wszakże wszelako więc zanim zarówno zatem zaś że żeby żebym
        żebyś żebyście żebyśmy
    """),
    # Words of comparison count as prepositions: they begin many idioms ("jak z bicia strzelił")
    # and end none.
    prepositions=word_list("""
        bez beze blisko dla do dokoła dookoła dzięki gwoli ku między mimo na nad nade naokoło
        naprzeciw naprzeciwko o obok od ode około opodal oprócz po pod pode podczas podle podług
        pomiędzy pomimo ponad poniżej popod poprzez pośród pośrodku powyżej poza prócz przeciw
        przeciwko przed przede przez przeze przy spod spode spomiędzy sponad spośród spoza sprzed u
        w wbrew we wedle według wewnątrz wobec wokoło wokół wraz wskutek wśród względem wzdłuż z za
        zamiast ze znad zza
        jak jakby jako niby niczym niż
    """),
    abbreviations=word_list("""
        al ang art bp cz dr ds dyr gen godz hab hr inż jw kpt ks łac m mgr mjr np nr p pkt pl płk
        poz prof pt red ryc rys św tab tel tj tzn tzw ul ust wg woj ww zob zw
    """),
    final_abbreviations=word_list("""
        br cdn etc gr im in itd itp min mld mln ok por proc st str tys wyd zł
    """),
    lemmatiser=partial(simplemma_for, "pl"),
)
