"""What was handed in waits on disk, so that a large class needs no more memory."""

import hashlib
import json
from pathlib import Path
from typing import Any


class Spool:
    """Each thing is kept once, under the digest of its content."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not self.path(digest).exists():
            self.path(digest).write_bytes(data)
        return digest

    def put_record(self, record: Any) -> str:
        return self.put(json.dumps(record, sort_keys=True).encode("ascii"))

    def path(self, digest: str) -> Path:
        return self.folder / digest

    def record(self, digest: str) -> Any:
        return json.loads(self.path(digest).read_bytes())
