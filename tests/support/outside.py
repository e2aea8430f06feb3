"""Stand-ins for the keyless services, each after its published interface."""

import contextlib
import json
import threading
from datetime import datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

PLACES = [
    ("Leeds", "England", "United Kingdom", "GB", 53.79648, -1.54785, "Europe/London"),
    ("Paris", "Île-de-France", "France", "FR", 48.85341, 2.3488, "Europe/Paris"),
    ("Paris", "Texas", "United States", "US", 33.66094, -95.55551, "America/Chicago"),
    ("Tokyo", "Tokyo", "Japan", "JP", 35.6895, 139.69171, "Asia/Tokyo"),
    ("Longyearbyen", "Svalbard", "Svalbard and Jan Mayen", "SJ", 78.2186, 15.64007, "Arctic/Longyearbyen"),
]
RATES = """<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
 xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref"><gesmes:subject>Reference rates</gesmes:subject>
<Cube><Cube time='2027-03-09'><Cube currency='USD' rate='1.2500'/><Cube currency='JPY' rate='160.00'/>
<Cube currency='GBP' rate='0.80000'/><Cube currency='CAD' rate='1.5'/></Cube></Cube></gesmes:Envelope>"""
SETTINGS = {
    "services.forecasts": "/v1/forecast",
    "services.places": "/v1/search",
    "services.rates": "/eurofxref-daily.xml",
    "services.stations": "/json/stations/search",
    "services.podcasts": "/search",
}


def rss(title, items, now):
    """Each item is a title, a summary and perhaps the address of its sound. The first is the newest."""
    entries = "".join(
        f"<item><title>{escape(name)}</title><description>{escape(summary)}</description>"
        f"<pubDate>{format_datetime(now - timedelta(hours=at))}</pubDate>"
        + "".join(f'<enclosure url="{url}" length="1" type="audio/mpeg"/>' for url in sound)
        + "</item>"
        for at, (name, summary, *sound) in enumerate(items)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{title}</title>{entries}</channel></rss>'


class Outside:
    """Open-Meteo, the European Central Bank, Radio Browser and Apple's directory, and any `files`, on one port."""

    def __init__(self, now):
        self.now = now
        self.files = {"/eurofxref-daily.xml": RATES}
        self.stations, self.podcasts, self.asked = [], [], []
        self.refusals = []
        """A status and its headers for each of the next requests."""

    def __enter__(self):
        outside = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = outside.answer(self.path, self.headers.get("Range", ""))
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(name, value)
                self.end_headers()
                with contextlib.suppress(OSError):
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, target, wanted_range):
        self.asked.append(target)
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        if self.refusals:
            return *self.refusals.pop(0), b'{"error": true, "reason": "Minutely API request limit exceeded."}'
        services = {
            "/v1/search": self._places,
            "/v1/forecast": self._forecast,
            "/json/stations/search": self._stations,
            "/search": self._podcasts,
        }
        if path in services:
            return 200, {"Content-Type": "application/json"}, json.dumps(services[path](query)).encode()
        if path not in self.files:
            return 404, {}, b""
        data = self.files[path].encode() if isinstance(self.files[path], str) else self.files[path]
        if not wanted_range:
            return 200, {"Accept-Ranges": "bytes"}, data
        start = int(wanted_range.removeprefix("bytes=").partition("-")[0])
        return 206, {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"}, data[start:]

    def _places(self, query):
        keys = ("name", "admin1", "country", "country_code", "latitude", "longitude", "timezone")
        found = [dict(zip(keys, each, strict=True)) for each in PLACES if each[0].lower() == query["name"].lower()]
        return {"generationtime_ms": 0.5} | ({"results": found} if found else {})

    def _forecast(self, query):
        """Each day is a degree warmer than the last. It rains on the second afternoon, and snows on day four."""
        place = next(each for each in PLACES if abs(each[4] - float(query["latitude"])) < 0.01)
        now = self.now().astimezone(ZoneInfo(place[6]))
        midnight = datetime.combine(now.date(), datetime.min.time(), now.tzinfo)

        def weather(hours):
            day, hour = divmod(hours, 24)
            wet = (day == 1 and 14 <= hour < 20) or day == 3
            return {
                "time": int(midnight.timestamp()) + 3600 * hours,
                "temperature_2m": 10 + day - abs(hour - 14) / 2,
                "weather_code": (73 if day == 3 else 63) if wet else 2,
                "wind_speed_10m": 48.0 if day == 2 else 9.0,
                "relative_humidity_2m": 70,
                "precipitation_probability": None if day > 9 else 80 if wet else 5,
            }

        days = range(int(query["forecast_days"]))
        rows = [weather(hours) for hours in range(24 * len(days))]
        starts = [int(midnight.timestamp()) + 86400 * day for day in days]
        is_polar = place[4] > 70
        return {
            "timezone": place[6],
            "current": {name: weather(now.hour)[name] for name in ("time", *query["current"].split(","))},
            "hourly": {name: [row[name] for row in rows] for name in ("time", *query["hourly"].split(","))},
            "daily": {
                "time": starts,
                "sunrise": [each + (0 if is_polar else 23_400) for each in starts],
                "sunset": [each + (0 if is_polar else 64_800) for each in starts],
            },
        }

    def _stations(self, query):
        return [
            {"name": name, "tags": tags, "url": url, "url_resolved": url}
            for name, tags, url in self.stations
            if query.get("name", "").lower() in name.lower() and query.get("tag") in (None, *tags.split(","))
        ]

    def _podcasts(self, query):
        found = [{"collectionName": name, "artistName": "", "feedUrl": url} for name, url in self.podcasts]
        return {"resultCount": len(found), "results": found}
