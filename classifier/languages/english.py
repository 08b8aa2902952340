"""English, which the paper names as the next language for its method."""

from functools import partial

from classifier.languages.language import Language, Marker, Placement, word_list
from classifier.languages.lemmas import simplemma_for

ENGLISH = Language(
    code="en",
    name="English",
    markers=(
        Marker.of_words("proverbial", "proverbial", Placement.INSIDE, default=True),
        Marker.of_words("proverbially", "proverbially", Placement.ASIDE, default=True),
        Marker.of_words("as they say", "as they say", Placement.ASIDE),
        Marker.of_words("literally", "literally", Placement.ASIDE),
        Marker.of_words("so-called", r"so[-‐‑–\s]called", Placement.INSIDE),
    ),
    conjunctions=word_list("""
        although and because but if nor or since so that though unless whenever whereas whether
        which while whilst who yet
    """),
    # Without down, off, out, over and up, which end many idioms as particles.
    prepositions=word_list("""
        about above across after against along amid among as at before behind below beneath beside
        between beyond by despite during except for from in inside into like near of on onto per
        than through throughout till to toward towards under until upon via with within without
    """),
    abbreviations=word_list("capt cf col dr fig gen gov lt mr mrs ms mt prof rev sen sgt st vs"),
    final_abbreviations=word_list("al approx co corp dept etc i inc jr ltd pp sr vol"),
    lemmatiser=partial(simplemma_for, "en"),
)
