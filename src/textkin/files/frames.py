"""Taking a DataFrame from Python as a table of strings, as if it had been read from a file."""

from collections.abc import Sequence

import pandas as pd

from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import find_column, joined_texts, name_key, text_columns


def texts_of_frame(frame: pd.DataFrame, names: Sequence[str], usual: Sequence[str]) -> tuple[pd.Series, list[str]]:
    """Join the texts of a DataFrame's named columns, and name those.

    Without names, the `usual` ones are taken if it has them, and otherwise those that evidently hold the texts.
    """
    frame = frame.rename(columns=str).reset_index(drop=True)
    if not frame.columns.is_unique:
        raise TextkinError("Two of the DataFrame's columns have one name. Rename one, or give the texts alone.")
    if not names and set(map(name_key, usual)) <= set(map(name_key, frame.columns)):
        names = usual
    wanted = [find_column(frame, name) for name in names] or frame.select_dtypes(exclude=["number", "datetime"]).columns
    table = frame[list(dict.fromkeys(wanted))].astype(object).map(cell_text, na_action="ignore").fillna("").astype(str)
    try:
        columns = text_columns(table, names, with_subject=len(usual) != 1)
    except TextkinError as error:
        raise TextkinError(str(error).replace("--text-column", "text_column, or give the column of texts")) from None
    return joined_texts(table, columns), columns
