"""Find English that is left in what a reader of Chinese is shown."""

import re

# Code, and a term's English at its first mention.
_MAY_BE_ENGLISH = re.compile(r"```.*?```|`[^`\n]*`|（[^（）]*）|\]\([^)]*\)|\$[^$]*\$", re.DOTALL)
_WORDS_IN_A_ROW = re.compile(r"(?<![\w.(=])[A-Za-z][a-z']*(?:,? [a-z][a-z']*){2,}(?![\w(=])")


def english_in(text):
    """Each run of three English words or more."""
    return _WORDS_IN_A_ROW.findall(_MAY_BE_ENGLISH.sub("\n", text))
