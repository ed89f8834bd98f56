"""Two public data sets, downloaded from a pinned commit and checked against their checksums."""

import os
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

lazy import pooch
lazy import requests

from abcft_core.data.dataset import Dataset
from abcft_core.errors import AbcftError, check_choice
from abcft_core.importing.draft import Draft
from abcft_core.library.entries import Entry
from abcft_core.library.home import home
from abcft_core.library.saved import Library
from abcft_core.library.set_folder import credited

ORIGIN = (
    "https://raw.githubusercontent.com/irecsys/MCRecKit/"
    "9150b1222b1d4ba82ef514aa68ed403f5db247ba/dataset"
)
_SAVING = Lock()


@dataclass(frozen=True)
class PublicSet:
    key: str
    name: str
    about: str
    credit: str
    sha256: str

    def download(self) -> Path:
        """The file, from `ORIGIN` or the mirror in `ABCFT_MIRROR`. It is downloaded only once."""
        origin = os.environ.get("ABCFT_MIRROR") or ORIGIN
        file = f"{self.key}.inter"
        pooch.get_logger().setLevel("WARNING")
        try:
            return Path(
                pooch.retrieve(
                    f"{origin.rstrip('/')}/{self.key}/{file}",
                    f"sha256:{self.sha256}",
                    file,
                    home() / "downloads",
                    downloader=pooch.HTTPDownloader(timeout=20),
                )
            )
        except requests.HTTPError as error:
            cause = f"its source answered {error.response.status_code}. Try again later"
        except requests.RequestException:
            cause = "its source cannot be reached. Check that you are online, and try again"
        except ValueError:
            cause = "what arrived does not match its checksum. Try again, or on another network"
        except OSError as error:
            cause = f"it cannot be stored ({error.strerror}). Set ABCFT_HOME to another folder"
        raise AbcftError(f"{self.name} was not downloaded: {cause}.")

    def load(self) -> Dataset:
        return credited(Draft(self.download(), self.name).dataset(), self.credit)

    def save(self, library: Library) -> Entry:
        """The set in a library, where it is added unless it is there."""
        with _SAVING:
            for entry in library.entries():
                if entry.credit == self.credit:
                    return entry
            return library.save(self.load(), self.download(), credit=self.credit)


_SETS = (
    PublicSet(
        "opentable",
        "OpenTable restaurants",
        "91 restaurants, rated on food, service, ambience and value.",
        "Data: Yong Zheng, OpenTable ratings, doi 10.21227/8avw-yk62, "
        "from the MCRecKit repository (MIT licence).",
        "efb97f099a47f42c7b08a55097dae1d9ed2fbdf1691ba47bd2ba2bd0a53ef6df",
    ),
    PublicSet(
        "itm",
        "ITM-Rec project topics",
        "70 project topics, rated by students on application, data and ease.",
        "Data: Yong Zheng, ITM-Rec (LAK 2023), from the MCRecKit repository (MIT licence).",
        "92958529ff9af0dd33b7d57eaa94491153d6572a5226ffe446719304b5305794",
    ),
)
PUBLIC_SETS = {each.key: each for each in _SETS}


def fetch(key: str) -> Dataset:
    """Download "opentable" or "itm", and read it."""
    check_choice("The public data set", key, PUBLIC_SETS)
    return PUBLIC_SETS[key].load()
