<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.warden_assistant.Warden</id>
  <name>Warden</name>
  <summary>Ask by voice, on your own computer</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <developer id="io.github.warden-assistant">
    <name>The Warden project</name>
  </developer>
  <description>
    <p>
      Say “Hey Warden” and ask. Warden transcribes you on your own computer, does the work and answers aloud.
      Everyday requests need no language model; the rest go to one in Ollama.
    </p>
    <ul>
      <li>Timers, reminders, lists, calendar, mail, contacts and notes</li>
      <li>Files, documents, commands and the web</li>
      <li>Asks before anything risky, and can undo its changes</li>
      <li>Remembers what you tell it, shows that as a galaxy, and forgets on request</li>
    </ul>
  </description>
  <launchable type="desktop-id">io.github.warden_assistant.Warden.desktop</launchable>
  <url type="homepage">https://github.com/warden-assistant/warden</url>
  <screenshots>
    <screenshot type="default">
      <image>https://raw.githubusercontent.com/warden-assistant/warden/main/docs/today.png</image>
      <caption>A conversation, with a receipt for each action</caption>
    </screenshot>
    <screenshot>
      <image>https://raw.githubusercontent.com/warden-assistant/warden/main/docs/galaxy.png</image>
      <caption>Memory as a galaxy</caption>
    </screenshot>
  </screenshots>
  <branding>
    <color type="primary" scheme_preference="light">#e1e4fb</color>
    <color type="primary" scheme_preference="dark">#31355c</color>
  </branding>
  <provides>
    <binary>warden</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
