"""Where resources come from. Each client is imported only when something must be fetched."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from classifier.errors import UnavailableError
from classifier.resources.cache import Resource, cache_folder, verify
from classifier.translation import tr

DOWNLOAD_SECONDS = 300


@dataclass(frozen=True, kw_only=True)
class CondaPackage(Resource):
    """One folder out of a conda package. It needs no conda."""

    archive: str
    sha256: str
    inside: str
    channel: str = "conda-forge"

    def fill(self, folder: Path) -> None:
        from rattler.package_streaming import extract

        with TemporaryDirectory(dir=folder) as scratch:
            archive = cache_folder() / self.archive
            if archive.is_file():  # Put there by hand, on a machine with no network.
                verify(
                    archive,
                    self.sha256,
                    tr("Delete it from {folder} and try again.", folder=cache_folder()),
                )
            else:
                archive = Path(scratch, self.archive)
                self._download(archive)
                verify(archive, self.sha256, tr("Try again."))
            extract(archive, Path(scratch, "unpacked"))
            for entry in Path(scratch, "unpacked", self.inside).iterdir():
                entry.rename(folder / entry.name)

    def _download(self, destination: Path) -> None:
        from rattler import Channel, Client
        from rattler.package_streaming import download_to_path

        url = f"{Channel(self.channel).base_url}noarch/{self.archive}"
        client = Client.default_client(max_retries=1, timeout=DOWNLOAD_SECONDS)
        try:
            asyncio.run(download_to_path(client, url, destination))
        except Exception as error:  # rattler's errors share no narrower base.
            raise UnavailableError(
                tr(
                    "Could not download {title}. Check the network and try again, or get {url} on"
                    " another machine and put it in {folder}. The cause: {error}",
                    title=self.title,
                    url=url,
                    folder=cache_folder(),
                    error=error,
                )
            ) from error


@dataclass(frozen=True, kw_only=True)
class HubModel(Resource):
    """Files of a model on Hugging Face."""

    repository: str
    files: Mapping[str, str]
    """The SHA-256 of each, by its path in the repository. The folder keeps those paths."""
    revision: str = "main"

    def fill(self, folder: Path) -> None:
        from huggingface_hub import hf_hub_download

        for name, sha256 in self.files.items():
            try:
                self._reach(name)
                hf_hub_download(self.repository, name, revision=self.revision, local_dir=folder)
            except Exception as error:  # The hub's errors share no narrower base with httpx's.
                raise UnavailableError(
                    tr(
                        "Could not download {title}. Check the network and try again, or get"
                        " {names} from huggingface.co/{repository} on another machine and put them"
                        " in {folder}. The cause: {error}",
                        title=self.title,
                        names=", ".join(self.files),
                        repository=self.repository,
                        folder=self.folder,
                        error=error,
                    )
                ) from error
            verify(folder / name, sha256, tr("Try again."))
        shutil.rmtree(folder / ".cache", ignore_errors=True)

    def _reach(self, name: str) -> None:
        """One try, since with no network a download keeps trying for over 20 seconds."""
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
        from huggingface_hub.errors import HfHubHTTPError

        url = hf_hub_url(self.repository, name, revision=self.revision)
        with suppress(HfHubHTTPError):  # The hub has answered, and a busy one is worth the wait.
            get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)


@dataclass(frozen=True, kw_only=True)
class Derived(Resource):
    """Files computed here from other resources and from installed packages."""

    builder: str
    """A module that, run with a folder as its argument, fills it."""
    made_from: tuple[Resource, ...] = ()
    """The downloads that it reads."""

    def fill(self, folder: Path) -> None:
        # In a process of its own, so that the caller keeps none of the memory that it takes.
        built = subprocess.run(
            [sys.executable, "-m", self.builder, str(folder)],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "FIGURA_CACHE": str(cache_folder())},  # It may be a relative path.
            capture_output=True,
            text=True,
        )
        if built.returncode:
            cause = built.stderr.strip().rpartition("\n")[2] or tr("the process was stopped")
            cause = cause.removeprefix(f"{UnavailableError.__module__}.UnavailableError: ")
            raise UnavailableError(
                tr("Could not build {title}: {cause}", title=self.title, cause=cause)
            )


def installed_file(package: str, path: str, sha256: str) -> Path:
    """A data file of a Python package, found without running any of the package's code."""
    remedy = tr("Install Figura again, in a virtual environment of its own.")
    try:
        file = Path(str(metadata.distribution(package).locate_file(path)))
        verify(file, sha256, remedy)
    except (metadata.PackageNotFoundError, FileNotFoundError) as error:
        raise UnavailableError(
            tr(
                "The package “{package}” lacks {path}. {remedy}",
                package=package,
                path=path,
                remedy=remedy,
            )
        ) from error
    return file
