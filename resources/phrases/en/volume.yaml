# The volume.
precedence: 70
questions:
  percent: To what level?
lists:
  percent:
    wildcard: true
  device:
    values:
      - { in: "(mic|microphone|input)", out: microphone }
      - { in: "(speaker|speakers|output|system)", out: speaker }

expansion_rules:
  volume: "[<the>] [{device} ](volume|sound|audio)[ level]"
  level: "{percent}[ percent]"
  little: "(a bit|a little|a little bit|some)"
terms:
  about_volume: 'volume sound speaker speakers music audio player song level little bit more slightly turn make adjust change notch'
reflexes:
  - call: volume.get
    sentences:
      - "<tell> [the current ]<volume>[ at| set to]"
      - "how loud is (it|<volume>)"
  - call: volume.set
    refine: with_the_device
    sentences:
      - "[(set|change|put|adjust|make) ]<volume> [to |at ]<level>"
      - "[(set|put|turn|raise|lower|increase|decrease) ]<volume> [up |down ]to <level>"
      - "turn (up|down) <volume> to <level>"
      - "(set|turn) [<the> ]{device} [up |down ]to <level>"
    frame:
      kind: volume.change
      cue: '(?:to|(?<!up )(?<!down )at|on|level|be) 7\b|^(?!.*\b(?:up|down|raise|lower|increase|decrease|reduce|louder|quieter|by)\b).*\b7\b'
      takes: [percent]
  - call: volume.set
    args: { percent: 100 }
    sentences:
      - "[(set|turn) ]<volume> [up ]to [the ](max|maximum|full)"
      - "(max|maximum|full) volume"
  - call: volume.set
    args: { percent: 50 }
    sentences:
      - "[(set|turn) ]<volume> to half"
      - "half volume"
  - call: volume.set
    missing: [percent]
    sentences:
      - "(set|change|adjust) <volume>[ to]"
  - call: volume.up
    refine: with_the_device
    sentences:
      - "[turn ]<volume> up[ <little>| by <level>]"
      - "(turn up|raise|increase) (<volume>|<music>|[<the> ]{device})[ <little>| by <level>]"
      - "turn (it|<music>|[<the> ]{device}) up[ <little>| by <level>]"
      - "[make (it|<music>) ][<little> ]louder"
    frame:
      kind: volume.change
      cue: '^(?!.*(?:(?<!by )7(?! percent)|(?:to|at) 7|too loud|too high|max|full|all the way|highest|loudest)).*\b(?:up|louder|raised?|increased?|higher|boost|crank|too (?:quiet|soft|low))\b'
      takes: [percent]
  - call: volume.down
    refine: with_the_device
    sentences:
      - "[turn ]<volume> down[ <little>| by <level>]"
      - "(turn down|lower|decrease|reduce) (<volume>|<music>|[<the> ]{device})[ <little>| by <level>]"
      - "turn (it|<music>|[<the> ]{device}) down[ <little>| by <level>]"
      - "[make (it|<music>) ][<little> ](quieter|softer)"
    frame:
      kind: volume.change
      cue: '^(?!.*(?:(?<!by )7(?! percent)|(?:to|at) 7|too (?:quiet|soft|low)|min|all the way|lowest)).*\b(?:down|quieter|softer|(?<!too )low(?:er|ered)|decreased?|reduced?|quietly|softly|too (?:loud|high))\b'
      takes: [percent]
  - call: volume.mute
    refine: with_the_device
    sentences:
      - "mute[ <volume>| [<the> ]{device}]"
      - "(turn off <volume>|turn <volume> off)"
    frame:
      kind: volume.mute
      cue: '^(?!.*\b(?:yourself|warden)\b).*\b(?:mute|silence)\b|(?:sound|audio|volume|speakers?) off|off (?:the |all )?(?:sound|audio|volume|speaker)'
  - call: volume.unmute
    refine: with_the_device
    sentences:
      - "unmute[ <volume>| [<the> ]{device}]"
      - "(turn on <volume>|turn <volume> [back ]on)"
    frame:
      kind: volume.mute
      cue: 'unmute|(?:sound|audio|volume|speakers?) (?:back )?on\b|on (?:the )?(?:sound|audio|volume|speaker)'
  - call: volume.up
    gist:
      cue: '(?:increase|raise|boost|up|higher|louder|amplify)'
      words: '<<about_volume>>'
      unless: '^(?!.*\b(?:volume|louder|sound)\b)|^(?:is|did|why|what|how)|down|lower|max|full'
  - call: volume.down
    gist:
      cue: '(?:decrease|reduce|lower|down|slow|quieter|softer|lessen|minimi[sz]e)'
      words: '<<about_volume>>'
      unless: '^(?!.*\b(?:volume|quieter|softer|sound)\b)|^(?:is|did|why|what|how)|up|raise'
  - call: volume.mute
    gist:
      cue: 'muted?'
      words: '<<about_volume>> while go'
      unless: '^(?:is|did|why|what|how|are)|off'
  - call: volume.mute
    patterns: ['no (?:sound|more noise)|(?:sound|audio|speakers?) off|(?:kill|cut|stop) the (?:sound|audio)|turn off (?:the )?speakers?|go silent|(?:(?:put it on|go into|turn on) )?silent mode']
  - call: volume.up
    patterns: ['more (?:volume|sound)|crank it(?: up)?']
  - call: volume.down
    patterns: ['less (?:volume|sound)|not so loud|(?:speak|talk) (?:more )?(?:softly|softer|quietly)']
examples:
  volume.change: |
    turn it up | turn the volume up a notch | make it a lot louder | crank up the sound | boost the volume
    pump up the volume | bump the volume up | speak up | speak louder | talk a little louder | i can't hear you
    it is too quiet | the sound is too low | raise your voice | increase your volume | i need it louder
    i can't hear it turn it up | get louder | be louder | a higher volume | bring the sound up slightly
    i want the volume increased by 20 percent, raise it | turn it down | bring the volume down | that is too loud
    the music is way too loud | you are too loud | talk more quietly | speak softer | lower your voice | keep it down
    tone it down a bit | i need it quieter | reduce the sound by 10 | make the speaker much quieter
    drop the volume down some | decrease your volume | it's too loud turn it down | be quieter | turn yourself down
    lower the volume level a tad | turn your volume down | turn the speakers down a touch | put the volume at 40
    i want the volume on 30 | change your volume to 5 | make the volume 60 percent | volume level 8 | go to volume 20
    set the sound to level 4 | bring the volume up to 70 | take the volume down to 15 percent
    i need the volume set to 50 | switch the volume to 35 | increase your volume to 9
    adjust the speaker volume setting to 25 | set the loudness at 45 | keep the volume at 10 | have the volume be 55
    i'd like the sound raised | speak at volume 3 | talk at level 5 | turn it down 20 percent | use volume setting 2
  volume.mute: |
    mute everything | mute the computer | silence the speakers | switch the sound off | shut off the audio
    turn off all sound | put it on mute | go on mute | mute it | mute all audio | mute my mic for a moment | unmute it
    switch the sound on | put the sound back on | unmute everything | turn the speakers back on
