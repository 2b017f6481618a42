"""One versioned, pickle-free file for a whole model. docs/saving.md describes the format."""

import json
import os
import shutil
import uuid
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from tfml import __version__
from tfml._base.encoding import Arrays, Storable, UnknownClassError, decode, encode

FORMAT_VERSION = 3


class ModelFileError(ValueError):
    """The file is cut off, damaged, not tfml's, or from a newer release.

    Examples
    --------
    >>> import pathlib, tfml
    >>> _ = pathlib.Path("notes.txt").write_text("Not a model.")
    >>> try:
    ...     tfml.load("notes.txt")
    ... except ModelFileError as error:
    ...     print(error)
    notes.txt is not a tfml model: only files from model.save() open here.
    """


class Saveable(Storable):
    """Gives a model its ``save`` method."""

    def __sklearn_is_fitted__(self) -> bool:
        return True  # Unless it has something to learn.

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the whole model to one file, for ``tfml.load``.

        Parameters
        ----------
        path : str or Path
            If the save fails, a file that was there stays as it was.
        overwrite : bool
            A model that has learned nothing replaces a fitted model's file only if this is True.
        """
        destination = Path(path).expanduser().resolve()
        if not (overwrite or self.__sklearn_is_fitted__()):
            _refuse_to_replace_fitted(destination, type(self).__name__)
        arrays: Arrays = {}
        header = {
            "format": "tfml",
            "format_version": FORMAT_VERSION,
            "written_by": __version__,
            "model": encode(self, arrays),
        }
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
        _write_atomically(destination, arrays)


def _refuse_to_replace_fitted(path: Path, name: str) -> None:
    if path.is_file() and zipfile.is_zipfile(path) and load(path).__sklearn_is_fitted__():
        raise ValueError(
            f"This {name} is not fitted, and would replace the fitted model in {path}. Fit it "
            "first, choose another file, or pass overwrite=True."
        )


def _write_atomically(path: Path, arrays: Arrays) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot save to {path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise IsADirectoryError(f"Cannot save to {path}: it is a folder. Give a file name.")
    draft = path.with_name(f".tfml-{uuid.uuid4().hex}.tmp")
    try:
        # Given a name in place of a handle, NumPy would append ".npz" to it.
        with draft.open("xb") as handle:
            if path.exists():
                shutil.copymode(path, draft)  # A private file stays private.
            np.savez(handle, allow_pickle=False, **arrays)
            handle.flush()
            os.fsync(handle.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: str | os.PathLike[str]) -> Any:
    """Open a model that ``save`` wrote. No code in the file is ever run.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    model : object
        Of the class that was saved, with all that it had learned.

    Examples
    --------
    >>> from tfml.cluster import KMeans
    >>> KMeans(1).fit([[0], [4]]).save("model.npz")
    >>> load("model.npz").cluster_centers_
    array([[2.]])
    """
    header, arrays = _read(Path(path).expanduser())
    if header["format_version"] > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} was saved by a newer tfml ({header.get('written_by')}, format "
            f"{header['format_version']}); this one reads up to format {FORMAT_VERSION}. "
            "Upgrade tfml."
        )
    try:
        return decode(header["model"], arrays)
    except UnknownClassError as error:
        raise ModelFileError(
            f"{path} holds a {error}, which tfml {__version__} does not have. If a newer tfml "
            "saved it, upgrade."
        ) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelFileError(
            f"{path} is damaged, or was saved by a newer tfml: {error!r}."
        ) from error


def _read(path: Path) -> tuple[dict[str, Any], Arrays]:
    foreign = ModelFileError(f"{path} is not a tfml model: only files from model.save() open here.")
    with path.open("rb") as handle:
        if not b"PK".startswith(handle.read(2)):
            raise foreign
        try:
            with np.lib.npyio.NpzFile(handle, allow_pickle=False) as archive:
                # NumPy trusts an array's own header, and can stop short of the checksum.
                if entry := zipfile.ZipFile(handle).testzip():
                    raise ValueError(f"its entry {entry} fails its checksum")
                header = json.loads(bytes(archive.get("header", b"null")))
                ours = isinstance(header, dict) and header.get("format") == "tfml"
                arrays = {key: archive[key] for key in archive if ours and key != "header"}
        except MemoryError:
            raise
        except Exception as error:  # Each kind of damage has its own, in zipfile, zlib or NumPy.
            raise ModelFileError(
                f"{path} is cut off or damaged ({error}). Copy it again, or save the model anew."
            ) from error
    if not ours or not isinstance(header.get("format_version"), int):
        raise foreign
    return header, arrays
