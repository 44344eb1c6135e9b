"""Reading a column as numbers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from textkin.files.dates import LEAST_SHARE

if TYPE_CHECKING:
    import pandas as pd

_UNITS = r"^[$€£¥]|[$€£¥%]$"
_WITH_POINT = r"[-+]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?"
_WITH_COMMA = r"[-+]?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]+)(?:,[0-9]+)?"
_NOT_GIVEN = r"(?i)|n/?a|nan|null|none|-+|\?"
_NAME_OF_CODES = re.compile(r"(?i:(?:^|[\W_])(?:id|no|nr|number|code|zip|zipcode|postcode|version))\W*$|[a-z]I[dD]$")


def read_numbers(cells: pd.Series) -> np.ndarray | None:
    """Give each cell's number or NaN, if most filled cells are quantities. Codes such as 007 or a `store_id` are not.

    The decimal mark is a point, unless a comma lets more cells be read.
    """
    import pandas as pd

    places, kinds = cells.factorize()
    bare = pd.Series(kinds, dtype=object).str.replace(r"\s", "", regex=True).str.replace("−", "-")
    bare = bare.str.replace(_UNITS, "", regex=True)
    if _NAME_OF_CODES.search(str(cells.name)) or bare.str.fullmatch("0[0-9]+").any():
        return None
    with_point = bare.where(bare.str.fullmatch(_WITH_POINT), "").str.replace(",", "")
    with_comma = bare.where(bare.str.fullmatch(_WITH_COMMA), "").str.replace(".", "").str.replace(",", ".")
    readings = (pd.to_numeric(written, errors="coerce") for written in (with_point, with_comma))
    numbers = max(readings, key=pd.Series.count).to_numpy(float)[places]
    filled = ~bare.str.fullmatch(_NOT_GIVEN).to_numpy(bool)[places]
    return numbers if np.isfinite(numbers).sum() >= max(1, LEAST_SHARE * filled.sum()) else None
