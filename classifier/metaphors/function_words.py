"""English closed-class words. WordNet lists many of them as nouns: "a", "in", "it", "will"."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PERSONAL_PRONOUNS = _words(
    """i me myself you yourself yourselves he him himself she her herself we us ourselves they them
    themselves thou thee who whom someone somebody anyone anybody everyone everybody nobody"""
)
IMPERSONAL_PRONOUNS = _words("it itself this that these those something anything everything")
DETERMINERS = _words(
    "a an the my your his her its our their this these those some any no every each another"
)
FUNCTION_WORDS = (
    PERSONAL_PRONOUNS
    | IMPERSONAL_PRONOUNS
    | DETERMINERS
    | _words(
        """am is are was were be been being can could may might must shall should will would cannot
        about above across after against along among around as at before behind below beneath beside
        between beyond by despite down during for from in inside into like near of off on onto out
        outside over per since than through throughout till to toward towards under unless until up
        upon versus via with within without and or but nor if because although though while whether
        so yet what which whose when where why how whatever whoever not never yes there here then
        now too very just also even still ever again away back well all both either neither none
        nothing such else ours yours hers theirs one two three four five six seven eight nine ten
        today tonight tomorrow yesterday oh"""
    )
)
