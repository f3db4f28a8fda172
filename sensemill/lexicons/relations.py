"""The kinds of relation between synsets."""

from enum import IntEnum


class Relation(IntEnum):
    """What the target is to the source. SALDO's primary descriptor counts as a hypernym."""

    HYPERNYM = 0
    HYPONYM = 1
    INSTANCE_OF = 2
    INSTANCE = 3
    HOLONYM = 4
    MERONYM = 5
    DOMAIN = 6
    DOMAIN_MEMBER = 7
    USAGE = 8
    USAGE_MEMBER = 9
    REGION = 10
    REGION_MEMBER = 11
    SECONDARY = 12
    SECONDARY_OF = 13
    PERTAINYM = 14
    PERTAINYM_OF = 15
    # The rest are their own inverses.
    ANTONYM = 16
    SIMILAR = 17
    DERIVATION = 18
    VERB_GROUP = 19
    RELATED = 20

    @property
    def inverse(self) -> "Relation":
        return Relation(self ^ 1) if self < Relation.ANTONYM else self
