"""The numbers that a table of readings holds besides entries."""

# What stands in place of an entry.
FUNCTION_WORD = -1
OTHER_WORD = -2  # a name or any other word that the lexicon lacks

# How a form leads to an entry.
LEMMA, LISTED_FORM, BY_RULE = range(3)
