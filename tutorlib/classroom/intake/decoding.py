"""Text from a file that does not say how it is encoded."""

import codecs

import chardet

SHEETS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "big5"]  # what Excel saves
ZIP_NAMES = ["utf-8", "cp850", "gb18030", "big5"]  # Windows zips names in its DOS code page


def likeliest_encoding(data: bytes, among: list[str], code_page: str = "") -> str:
    """A `code_page` that is named takes the place of the old ones, and leaves Unicode alone."""
    found = chardet.detect(
        data,
        include_encodings=["ascii", *among],
        no_match_encoding="gb18030",
        max_bytes=len(data) + 1,
    )
    name = codecs.lookup(found["encoding"] or "utf-8").name
    if name == "ascii":  # which reads the same in all of them
        return "utf-8"
    return name if name.startswith("utf") else code_page or name
