"""A Dask client that owns its cluster. Importing this needs the extra ``dask``."""

from __future__ import annotations

from typing import Any

import distributed


class Client(distributed.Client):  # type: ignore[misc]
    """Closing it closes its cluster too, which Dask does only for a cluster that it made itself."""

    def close(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().close(*args, **kwargs)
        finally:
            if self.cluster is not None:
                self.cluster.close()
