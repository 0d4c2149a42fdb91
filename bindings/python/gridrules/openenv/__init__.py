"""A `TextEnv` over OpenEnv: the server, its client and their messages. Needs the extra `openenv`.

`python -m gridrules.openenv` starts the server.
"""

from gridrules.openenv._client import TextAction, TextClient, TextObservation
from gridrules.openenv._server import TextEnvironment, serve

__all__ = ["TextAction", "TextClient", "TextEnvironment", "TextObservation", "serve"]
