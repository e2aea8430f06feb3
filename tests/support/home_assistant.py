"""Runs a real Home Assistant on the loopback, with its own demonstration devices. It needs Home Assistant's Python.

Its arguments are a folder and a port. It writes a token into the folder once it is ready.
"""

import asyncio
import importlib
import sys
from pathlib import Path

from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.helpers import area_registry, entity_registry
from homeassistant.setup import async_setup_component

KINDS = ("light", "switch", "climate", "lock", "cover", "alarm_control_panel")
SCENES = [
    {"name": "Movie night", "entities": {"light.ceiling_lights": "off"}},
    {"name": "Welcome", "entities": {"lock.front_door": "unlocked"}},
]


async def main(folder, port):
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await loader.async_get_custom_components(hass)
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    settings = {"http": {"server_host": ["127.0.0.1"], "server_port": port}, "scene": SCENES}
    for name in ("homeassistant", "http", "api", "scene", *KINDS):
        assert await async_setup_component(hass, name, settings), name
    for kind in KINDS:
        things = []
        await importlib.import_module(f"homeassistant.components.demo.{kind}").async_setup_entry(
            hass, None, things.extend
        )
        for each in things:  # Their names are their devices', and only an integration can have devices.
            each._attr_name = getattr(each.device_info, "name", None) or each.name
            each._attr_has_entity_name = False
        await hass.data[kind].async_add_entities(things)
    bedroom = area_registry.async_get(hass).async_create("Bedroom")
    for each in ("light.bed_light", "light.ceiling_lights"):
        entity_registry.async_get(hass).async_update_entity(each, area_id=bedroom.id)
    owner = await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    token = hass.auth.async_create_access_token(await hass.auth.async_create_refresh_token(owner, "http://test/"))
    await hass.async_start()
    (folder / "token").write_text(token)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
