"""The weather now, and on the next few days."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from agents.features.weather.feature import WeatherFeature
from agents.features.weather.open_meteo import NAME
from agents.features.weather.outlook import Outlook, Spell
from agents.features.weather.wording import sky_text
from agents.language.translation import tr
from agents.language.wording import weekday_text
from app.assistant.events import Event
from app.windows.cards.card import Card
from app.windows.kit import Kit
from app.windows.lines import field
from app.windows.moments import short_weekday
from app.windows.parts import Elided, boxed, button, capitalised, column, empty_out, label, picture, row, word

_ICONS = ((1, "sun"), (2, "sun_and_cloud"), (3, "cloud"), (48, "fog"), (67, "rain"), (77, "snow"), (82, "rain"))
_WORTH_TELLING = 25


def _icon(code: int) -> str:
    return next((icon for highest, icon in _ICONS if code <= highest), "snow" if code <= 86 else "storm")


class WeatherCard(Card):
    """An answer's forecast, which stays as it was. Without a `place` it is the user's own."""

    def __init__(self, kit: Kit, place: str = "", day: str = "") -> None:
        super().__init__(kit, ("weather", place))
        self._place = place
        self._day = day
        self._shown: object = self

    def on_event(self, event: Event) -> None:
        """An old answer asks the service for nothing."""

    def load(self) -> None:
        if self._shown is self:
            self._fetch()

    def _fetch(self) -> None:
        place, day = self._place, self._day
        self.fetch(WeatherFeature, lambda each: each.outlook(place, day), self._show)

    def _show(self, outlook: Outlook | None) -> None:
        self.complain("")
        if outlook != self._shown:
            self._shown = outlook
            empty_out(self.body)
            self.body.addWidget(self._forecast(outlook) if outlook else self._question())

    def _forecast(self, outlook: Outlook) -> QWidget:
        now = outlook.now
        sky = capitalised(sky_text(now.code)) if now else ""
        words = column(Elided(outlook.place, "heading"), Elided(sky, "dim"), spacing=0)
        present = [word(f"{now.high}{outlook.unit}", "figure")] if now else []
        icon = [picture(self.kit.theme, _icon(now.code), "accent", 36)] if now else []
        credit = word(NAME, "dim")
        credit.setToolTip(tr("The weather data is by Open-Meteo.com, under CC BY 4.0."))
        top = row(*icon, *present, words, credit, spacing=10)
        top.setStretch(top.count() - 2, 1)
        caveat = [label(outlook.caveat, "dim")] if outlook.caveat else []
        return boxed(column(top, row(*map(self._column, outlook.days), spacing=0), *caveat, spacing=10, margin=14))

    def _column(self, day: Spell) -> QWidget:
        chance = f"{day.rain_chance}%" if day.rain_chance >= _WORTH_TELLING else ""
        icon = picture(self.kit.theme, _icon(day.code), "dim", 24)
        icon.setAccessibleName(f"{weekday_text(day.at.weekday())}: {sky_text(day.code)}")
        parts = (
            word(short_weekday(day.at.weekday()), "dim"),
            icon,
            word(f"{day.high}°"),
            word(f"{day.low}°", "dim"),
        )
        layout = column(spacing=2)
        for each in (*parts, word(chance, "rain")):
            layout.addWidget(each, alignment=Qt.AlignmentFlag.AlignHCenter)
        return boxed(layout)

    def _question(self) -> QWidget:
        def save() -> None:
            if town.text().strip():
                self.order(tr("Set my place"), "weather", self._fetch, action="set_place", home=town.text())
            else:
                self.complain(tr("Write the name of your town."))

        town = field(tr("Your town"))
        town.setMaxLength(100)
        town.returnPressed.connect(save)
        about = label(tr("Name your town to see its weather. It is sent to {service}.", service=NAME), "dim")
        return boxed(column(about, row(town, button(tr("Show weather"), save)), margin=14))


class OwnWeatherCard(WeatherCard):
    """The user's own weather, kept up to date for as long as it can be seen."""

    def on_event(self, event: Event) -> None:
        Card.on_event(self, event)

    def load(self) -> None:
        self._fetch()
