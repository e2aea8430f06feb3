# Opening applications, files and folders.
precedence: 120
# "Open Firefox" is a request to open an application even where it isn't installed.
applications: [firefox, chrome, google chrome, chromium, brave, thunderbird, spotify, vlc, gimp, inkscape, blender,
  libreoffice, steam, discord, slack, telegram, signal, zoom, obsidian, vs code, vscode, visual studio code, browser,
  web browser, terminal, calculator, file manager, files, text editor, settings]

reflexes:
  - call: app.open
    frame:
      cue: 'open something'
      takes: [application]
      templates:
        - "open something"
  - call: app.open
    after: 'file\.(?:find|largest|newest)|desktop\.screenshot'
    points: true
    refine: with_the_found_file
    patterns: ['<<sorry>>(?:open|show me) <<it>>(?: up)?']
