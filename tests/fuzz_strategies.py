"""Hypothesis strategies that several fuzz tests share."""

from hypothesis import strategies as st


def generate_text(*pieces, max_size=30):
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=max_size).map("".join)


def generate_mutations(*seeds, pieces):
    """One of the strings or bytes `seeds`, with up to three short ranges replaced by one of `pieces`."""

    def mutate(value, changes):
        for position, length, piece in changes:
            start = position % (len(value) + 1)
            value = value[:start] + piece + value[start + length :]
        return value

    change = st.tuples(st.integers(0, 4095), st.integers(0, 4), st.sampled_from(pieces))
    return st.builds(mutate, st.sampled_from(seeds), st.lists(change, max_size=3))
