"""What the web tools share: the settings, and the trail of addresses."""

from dataclasses import dataclass, field

from agents.platform.child import within
from agents.services.web.addresses import Trail


@dataclass
class Web:
    """Holds the web settings and the trail of addresses, and runs searches."""

    trail: Trail = field(default_factory=Trail)
    private_sites: tuple[str, ...] = ()
    """Hosts, with or without a port, that may be reached though they are private."""
    offline: bool = False
    """Whether only the `private_sites` may be reached."""
    searxng: str = ""
    duckduckgo: str = "https://html.duckduckgo.com/html/"
    wikipedia: str = "https://en.wikipedia.org"
    youtube: str = "https://www.youtube.com"

    async def search(self, query: str, engine: str = "") -> list[tuple[str, str, str]]:
        engine = engine or ("searxng" if self.searxng else "duckduckgo")
        hits = await within(
            25, "The search took too long.", f"agents.services.web.searching:{engine}", getattr(self, engine), query
        )
        self.trail.add(url for _, url, _ in hits)
        return list(hits)
