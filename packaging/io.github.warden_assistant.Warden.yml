id: io.github.warden_assistant.Warden
runtime: org.kde.Platform
runtime-version: '6.11'
sdk: org.kde.Sdk
base: io.qt.PySide.BaseApp
base-version: '6.11'
command: warden

finish-args:
  # The windows. X11 needs shared memory.
  - --socket=wayland
  - --socket=fallback-x11
  - --share=ipc
  # The galaxy's OpenGL, and a GPU for an Ollama that Warden installs.
  - --device=dri
  # The microphone and the speaker.
  - --socket=pulseaudio
  # Ollama on this computer, downloads, the web, mail and calendars.
  - --share=network
  # The files that Warden is asked about. Its gate asks before any of them changes.
  - --filesystem=home
  # The tray icon.
  - --talk-name=org.kde.StatusNotifierWatcher
  # Timers and reminders, with their buttons, and Do Not Disturb.
  - --talk-name=org.freedesktop.Notifications
  # Passwords and keys.
  - --talk-name=org.freedesktop.secrets
  # Signing in to Google.
  - --talk-name=org.gnome.OnlineAccounts
  # Other programs' windows and controls. On Wayland, typing and clicking need them too.
  - --talk-name=org.a11y.Bus
  - --filesystem=xdg-run/at-spi
  # Play, pause and next.
  - --talk-name=org.mpris.MediaPlayer2.*
  # Whether the screen is locked, so that nothing private is said or approved then.
  - --talk-name=org.freedesktop.ScreenSaver
  - --talk-name=org.gnome.ScreenSaver
  - --talk-name=org.cinnamon.ScreenSaver
  - --talk-name=org.mate.ScreenSaver
  - --talk-name=org.xfce.ScreenSaver
  - --system-talk-name=org.freedesktop.login1
  # The battery's charge, and whether upkeep must wait for the mains.
  - --system-talk-name=org.freedesktop.UPower
  # Turning Wi-Fi and Bluetooth on and off.
  - --system-talk-name=org.freedesktop.NetworkManager
  - --system-talk-name=org.bluez

build-options:
  # The wheels are stripped already, and stripping again breaks the libraries that they bundle.
  no-debuginfo: true
  env:
    BASEAPP_REMOVE_WEBENGINE: '1'
    # Warden's environment has its own.
    BASEAPP_DISABLE_NUMPY: '1'
cleanup: [/include, /lib/pkgconfig, /share/man, '*.la']
cleanup-commands: [/app/cleanup-BaseApp.sh]

modules:
  - name: portaudio
    config-opts: [--disable-static, --without-jack, --without-oss]
    no-parallel-make: true
    sources:
      - type: archive
        url: https://github.com/PortAudio/portaudio/archive/refs/tags/v19.7.0.tar.gz
        mirror-urls: [https://deb.debian.org/debian/pool/main/p/portaudio19/portaudio19_19.7.0.orig.tar.gz]
        sha256: 5af29ba58bbdbb7bbcefaaecc77ec8fc413f0db6f4c4e286c40c3e1b83174fa0

  - name: libseccomp
    config-opts: [--disable-static]
    cleanup: [/bin]
    sources:
      - type: archive
        url: https://github.com/seccomp/libseccomp/releases/download/v2.6.0/libseccomp-2.6.0.tar.gz
        mirror-urls: [https://deb.debian.org/debian/pool/main/libs/libseccomp/libseccomp_2.6.0.orig.tar.gz]
        sha256: 83b6085232d1588c379dc9b9cae47bb37407cf262e6e74993c61ba72d2a784dc

  - python-dependencies.json

  - name: warden
    buildsystem: simple
    build-commands:
      - python3 -m pip --python /app/lib/warden/bin/python install --no-index --no-deps --find-links=wheels .
      - install -D warden.sh /app/bin/warden
      - install -Dm644 -t /app/share/applications packaging/$FLATPAK_ID.desktop
      - install -Dm644 -t /app/share/metainfo packaging/$FLATPAK_ID.metainfo.xml
      - install -Dm644 resources/icons/app.svg /app/share/icons/hicolor/scalable/apps/$FLATPAK_ID.svg
      - install -Dm644 resources/icons/app-symbolic.svg /app/share/icons/hicolor/symbolic/apps/$FLATPAK_ID-symbolic.svg
    sources:
      - type: dir
        path: ..
        skip: [.git, .venv, .tools, .mypy_cache, .ruff_cache, dist, docs, tests]
      - python-build-tools.json
      - type: script
        dest-filename: warden.sh
        commands:
          # The host must see Warden's temporary files, and a Flatpak's /tmp is private.
          - export TMPDIR="$XDG_CACHE_HOME/tmp"
          - mkdir -p "$TMPDIR"
          - exec /app/lib/warden/bin/warden "$@"
