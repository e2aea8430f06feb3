"""Has the computer woken from suspend, by a timer of the user's systemd. The methods block.

Users may set such a timer from systemd 254 on. Elsewhere it is refused, and the computer sleeps on.
"""

from datetime import UTC, datetime

from agents.platform import flatpak


class WakeUpCall:
    """One timer, which is set anew or cancelled."""

    def __init__(self, name: str) -> None:
        self._unit = f"{name}.wake-up.timer"

    def set(self, moment: datetime) -> bool:
        """Returns whether the system has taken the timer."""
        self.cancel()
        flatpak.ask_host(
            "systemd-run",
            "--user",
            "--collect",
            f"--unit={self._unit}",
            "--description=Wake up for an alarm of Warden's",
            f"--on-calendar={moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC",
            "--timer-property=WakeSystem=true",
            "--timer-property=AccuracySec=1s",
            "true",
        )
        return flatpak.ask_host("systemctl", "--user", "is-active", self._unit) == "active"

    def cancel(self) -> None:
        flatpak.ask_host("systemctl", "--user", "stop", self._unit)
