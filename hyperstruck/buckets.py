"""An S3 bucket that keeps the promises of `DurableFolder`, in one request for each call."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import compress
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage
from storages.utils import clean_name, lookup_env
from urllib3.exceptions import HTTPError

from hyperstruck.parallel import in_parallel

# A request or a job is waiting, and a job is tried again anyway.
_CONFIG = Config(connect_timeout=2, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 2})
# By code and not by status: a bucket that is missing is a 404 too, and must not pass for an erased key.
_ERRORS = {"NoSuchKey": FileNotFoundError, "PreconditionFailed": FileExistsError}


class DurableBucket(S3Storage):  # type: ignore[misc]
    def __init__(self, *, bucket_name: str, location: str) -> None:
        # boto3 itself reads only AWS_DEFAULT_REGION.
        region = lookup_env(["AWS_REGION"])
        super().__init__(bucket_name=bucket_name, location=location, region_name=region, client_config=_CONFIG)

    @cached_property
    def _client(self) -> Any:
        """One for all threads. The library's own is one for each, and takes a tenth of a second to make."""
        try:
            return boto3.Session().client("s3", region_name=self.region_name, config=self.client_config)
        except ValueError:
            raise OSError("The S3 endpoint is not a valid URL. Check AWS_ENDPOINT_URL.") from None

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        self._put(name, content.read())
        return name

    def save_all(self, contents: Mapping[str, bytes]) -> set[str]:
        """Returns the names that were not taken."""
        return set(compress(contents, in_parallel(lambda name: self._put(name, contents[name]), contents)))

    def _put(self, name: str, content: bytes) -> bool:
        """Of two writers the first wins, so that a key in use is never replaced."""
        with suppress(FileExistsError), _as_os_errors():
            self._client.put_object(**self._address(name), Body=content, IfNoneMatch="*")
            return True
        return False

    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        """Reads it all now, so that a stream which breaks does so here."""
        with _as_os_errors():
            return ContentFile(self._client.get_object(**self._address(name))["Body"].read(), name=name)

    def exists(self, name: str) -> bool:
        # The reply to a HEAD has no body to say whether it is the object or the bucket that is missing.
        address = self._address(name)
        with _as_os_errors():
            listed = self._client.list_objects_v2(Bucket=self.bucket_name, Prefix=address["Key"], MaxKeys=1)
        return any(each["Key"] == address["Key"] for each in listed.get("Contents", ()))

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError), _as_os_errors():
            self._client.delete_object(**self._address(name))

    def replace(self, name: str, content: bytes) -> None:
        with _as_os_errors():
            self._client.put_object(**self._address(name), Body=content)

    def names(self, folder: str = "") -> Iterator[str]:
        root = f"{self.location}/" if self.location else ""
        with _as_os_errors():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket_name, Prefix=root + folder
            )
            keys = (each["Key"] for page in pages for each in page.get("Contents", ()))
            yield from (key.removeprefix(root) for key in keys if key.rpartition("/")[2][:1] not in ("", "."))

    def written_at(self, name: str) -> float:
        with _as_os_errors():
            found = self._client.get_object(**self._address(name))
            found["Body"].close()
        return float(found["LastModified"].timestamp())

    def __str__(self) -> str:
        return f"s3://{self.bucket_name}/{self.location}"

    def _address(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket_name, "Key": self._normalize_name(clean_name(name))}


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        raise _ERRORS.get(code, OSError)(f"S3 answered {code}.") from error
    except (BotoCoreError, HTTPError) as error:
        raise OSError(f"S3 cannot be used ({type(error).__name__}).") from error
