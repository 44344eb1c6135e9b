"""The layouts in which benchmark sets are published. Each reader returns the content and its labels."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp

from textkin.errors import TextkinError
from textkin.files.decoding import decode


def labelled_lines(paths: Sequence[Path]) -> tuple[list[str], list[str]]:
    """Lines of `label<TAB>text`, unquoted. Later tabs belong to the text."""
    rows = [line.split("\t", 1) for path in paths for line in decode(path.read_bytes()).split("\n") if line.strip()]
    return [text.strip() for _, text in rows], [label for label, _ in rows]


def folders_zip(path: Path) -> tuple[list[str], list[str]]:
    """An archive with one numbered text file an article, in a folder named after its class."""
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if re.search(r"/\d+\.txt$", name))
        return [decode(archive.read(name)).strip() for name in names], [name.split("/")[-2] for name in names]


def matrix(path: Path) -> tuple[sp.csr_array, list[str] | None]:
    """A `.mat` or `.npz` file with the features as `X`, a row a text, and optionally the classes as `Y`."""
    layout = "Save the features as X, one row a text, and the classes, if any, as Y"
    try:
        content = scipy.io.loadmat(path) if path.suffix.lower() == ".mat" else np.load(path)
        arrays = {name.upper(): content[name] for name in content}
        found = scipy.sparse.load_npz(path) if "INDPTR" in arrays else arrays["X"]
        features = sp.csr_array(found, dtype=np.float32)
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise TextkinError(f"Cannot read a feature matrix from {path} ({error!r}). {layout}.") from error
    if features.ndim != 2 or not np.isfinite(features.data).all():
        raise TextkinError(f"X in {path} is not a matrix of finite numbers. {layout}.")
    labels = arrays["Y"].ravel().astype(str).tolist() if "Y" in arrays else None
    if labels is not None and len(labels) != features.shape[0]:
        raise TextkinError(f"{path} has {features.shape[0]} rows in X but {len(labels)} values in Y. {layout}.")
    return features, labels
