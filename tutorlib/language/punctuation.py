"""What a Chinese keyboard, a phone or a copied formula gives in place of Python's characters."""

_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

# Both are for `str.translate`.
QUOTATION_MARKS = str.maketrans("“”＂「」‘’＇", '"""""\'\'\'')
LOOKALIKES = {
    **_FULL_WIDTH,
    **str.maketrans("、。【】〔〕−–—×·÷", ",.[][]---**/"),
    **str.maketrans("\u3000\xa0\u2009\u202f", "    ", "\u200b\ufeff"),
}
