"""The desktop that Warden runs in, and the rule that no input goes out while a question is open."""

import os
from collections.abc import Callable

from agents.contracts.errors import RefusedError, ToolError
from agents.platform.bus import Bus
from agents.services.screen.accessibility import Accessibility
from agents.services.screen.wayland import Wayland
from agents.services.screen.windows import Screen


class Session:
    """Gives access to the desktop's screen, on X11 or Wayland, and to its accessibility bus."""

    def __init__(self, bus: Bus, is_asking: Callable[[], bool]) -> None:
        self.window_shown = False
        """Whether Warden's own window is on the screen."""
        self.accessibility = Accessibility(bus)
        self._is_asking = is_asking
        self._wayland = Wayland(bus, self.accessibility, self.check, lambda: self.window_shown)

    @property
    def screen(self) -> Screen:
        if os.environ.get("WAYLAND_DISPLAY"):
            return self._wayland
        if not os.environ.get("DISPLAY"):
            raise ToolError("There is no desktop here. Start Warden from one.")
        from agents.services.screen.x11 import X11

        return X11(self.check)

    def check(self) -> None:
        if self._is_asking():
            raise RefusedError("Warden sends no input while it waits for an approval.")
