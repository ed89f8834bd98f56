"""Tables as CSV that a spreadsheet opens without running anything."""

import pandas as pd

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"  # noqa: RUF001


def to_csv(frame: pd.DataFrame) -> str:
    """CSV in which text that would be a formula has an apostrophe before it. Numbers stay."""
    safe = frame.astype(dict.fromkeys(frame.select_dtypes("category"), str))
    safe = safe.replace(_FORMULA, r"'\1", regex=True)
    safe.columns = safe.columns.astype(str).str.replace(_FORMULA, r"'\1", regex=True)
    # With CRLF as the terminator, a cell that holds either character is quoted.
    return safe.to_csv(index=False, lineterminator="\r\n")
