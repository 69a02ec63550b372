"""spaCy's English model, which the local reader of sentences needs. It is a plain folder, from conda-forge."""

import asyncio
import os
import tempfile
from pathlib import Path

from hyperstruck.errors import Outage
from hyperstruck.home import cache, conda_channel

NAME, VERSION = "en_core_web_sm", "3.8.0"
_SETTING = "HYPERSTRUCK_PARSER_FOLDER"


def parser_folder() -> Path:
    return Path(os.environ.get(_SETTING) or cache() / "models" / f"{NAME}-{VERSION}").resolve()


def is_installed() -> bool:
    return (parser_folder() / "config.cfg").exists()


def ensure_parser_model() -> Path:
    folder = parser_folder()
    if is_installed():
        return folder
    if os.environ.get(_SETTING):
        raise Outage(f"{_SETTING} does not name a spaCy model: the folder has no config.cfg.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            asyncio.run(_download(Path(scratch)))
            next(Path(scratch).rglob("config.cfg")).parent.rename(folder)
    except Exception as error:  # rattler's errors share no base class
        if not is_installed():  # another process may have been first
            raise Outage(
                f"Could not download spaCy's model {NAME} {VERSION} from conda-forge ({type(error).__name__}). "
                f"Documents with sentences wait for it. Go online, or set {_SETTING} to a copy of its folder."
            ) from None
    return folder


async def _download(into: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=cache() / "packages")
    (found,) = await gateway.query([conda_channel()], ["noarch"], [f"spacy-model-{NAME}=={VERSION}"], recursive=False)
    await download_and_extract(rattler.Client(), found[-1].url, into / NAME, found[-1].sha256)
