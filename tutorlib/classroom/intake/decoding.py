"""Text from a file that does not say how it is encoded."""

import charset_normalizer

SHEETS = ["utf_8", "utf_16", "cp1252", "gb18030", "big5"]  # what Excel saves
ZIP_NAMES = ["utf_8", "cp850", "gb18030", "big5"]  # Windows zips names in its DOS code page


def likeliest_encoding(data: bytes, among: list[str], code_page: str = "") -> str:
    """Empty if none of them fits. A `code_page` that is named takes the place of the old ones."""
    if code_page:
        among = [*(name for name in among if name.startswith("utf")), code_page]
    best = charset_normalizer.from_bytes(data, cp_isolation=among, threshold=1).best()
    return best.encoding if best else ""
