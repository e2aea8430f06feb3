# Templates in hassil's syntax, matched against a request in its bare form: lower case, digits for
# numbers, "what is" for "what's", and no "please". An intent is named tool.action.
language: en

stop:
  - stop
  - stop it
  - stop that
  - stop talking
  - stop ringing
  - cancel
  - cancel that
  - never mind
  - nevermind
  - forget it
  - be quiet
  - quiet
  - silence
  - shut up
  - enough
  - that is enough
  - dismiss

# These mean "stop" while something rings, and don't touch the timers and alarms that are still to come.
dismiss: >-
  (?:stop|cancel|dismiss|silence|kill|end|turn off|shut off|switch off) (?:the |my |that |this )?(?:alarm|timer)|(?:turn|shut|switch) (?:it|that|the alarm|the timer) off|(?:alarm|timer) off|i(?:'m| am) (?:up|awake)

questions:
  seconds: For how long?
  percent: To what level?
  at: When?
  time: For what time?
  text: What should I remind you about?
  item: What should I add?

# "Open Firefox" is a request to open an application even where it isn't installed.
applications: [firefox, chrome, google chrome, chromium, brave, thunderbird, spotify, vlc, gimp, inkscape, blender,
  libreoffice, steam, discord, slack, telegram, signal, zoom, obsidian, vs code, vscode, visual studio code, browser,
  web browser, terminal, calculator, file manager, files, text editor, settings]

lists:
  seconds:
    values: [xduration]
  name:
    wildcard: true
  percent:
    wildcard: true
  device:
    values:
      - { in: "(mic|microphone|input)", out: microphone }
      - { in: "(speaker|speakers|output|system)", out: speaker }

expansion_rules:
  the: "(the|my|this|that)"
  tell: "(tell me|give me|say|do you know|do you have|have you got|know|what is)"
  start: "(set|start|create|make|begin|run|put on|set up|add|give me|i need|i want)"
  a: "(a|an|the|my|another|a new|a second|me a)"
  timer: "(timer|countdown)"
  called: "(called|named|for|for the|for my) {name}"
  which: "([<the>] [{name} ]<timer>|[<the>] <timer> <called>)"
  cancel: "(cancel|stop|delete|remove|clear|end|kill|turn off|get rid of)"
  volume: "[<the>] [{device} ](volume|sound|audio)[ level]"
  level: "{percent}[ percent]"
  little: "(a bit|a little|a little bit|some)"
  music: "[<the>] (music|song|track|video|playback|player|podcast|movie|media)"
  moment: "(7|7 am|5 minutes|today|tomorrow)"
  track: "(song|track|video|episode|1)"

intents:
  clock.time:
    data:
      - sentences:
          - "[<tell> ]what time (is it|it is)"
          - "[<tell> ][the ][current ]time"
          - "[<tell> ]what the [current ]time is"
  clock.date:
    data:
      - sentences:
          - "[<tell> ]what (day|date|day of the week|month|year) (is it|it is|is today|today is)[ today]"
          - "[<tell> ][the ][current |today's |todays ]date[ today]"
          - "[<tell> ]what (the|today's) date is[ today]"
          - "what is (today|the day[ today])"

  undo.last:
    data:
      - sentences:
          - "(undo|revert)[ (that|this|it|what you [just ]did)]"
          - "(undo|revert|reverse) (the|your|that) last (action|change|thing[ you did]|step|1)"
          - "take that back"

  timer.start:
    data:
      - sentences:
          - "[<start> ][<a> ][{name} ]<timer> [for |of |to ]{seconds}[ from now][ <called>]"
          - "[<start> ][<a> ]{seconds} [{name} ]<timer>"
          - "[<start> ][<a> ]{seconds} <timer> <called>"
          - "[<start> ][<a> ]<timer> <called> for {seconds}"
          - "(count down|countdown|time|time me for)[ for| from] {seconds}"
      - sentences:
          - "(set|start|create|set up|i need) (a|an|another|a new|a second) [{name} ]<timer>[ for]"
          - "(set|start|create|set up) [a ]<timer>[ (called|named|for the|for my) {name}]"
        metadata: { missing: [seconds] }
  timer.list:
    data:
      - sentences:
          - "how (much time|long|much longer|much)[ is| do i have][ left| remaining] (on|for|in) <which>"
          - "how (much time|long) (is|do i have) (left|remaining)"
          - "(time|what is) (left|remaining) on <which>"
          - "[what is the ]status of (<which>|[<the> ]timers)"
          - "[{name} ]<timer> status"
          - "(check|check on) <which>"
          - "(list|show|check|show me|what are) [all ][<the> ]timers"
          - "(what|which|how many) timers (are running|are set|do i have[ running| set])"
          - "(are there|do i have) any timers[ running| set]"
  timer.cancel:
    data:
      - sentences: ["<cancel> <which>", "turn <which> off"]
  timer.cancel_all:
    data:
      - sentences: ["<cancel> [all |both ][of ][<the> ]timers", "<cancel> every timer"]
  timer.pause:
    data:
      - sentences: ["(pause|hold) <which>"]
  timer.resume:
    data:
      - sentences: ["(resume|continue|unpause) <which>"]
  timer.extend:
    data:
      - sentences: ["add [another ]{seconds} (to|on) <which>", "(extend|increase) <which> by {seconds}"]
  timer.change:
    data:
      - sentences:
          - "(change|reset|switch) <which> to {seconds}"
          - "make (that|this|the|my) [{name} ]<timer> [for ]{seconds}[ instead]"
          - "set (that|this) [{name} ]<timer> (to|for) {seconds}[ instead]"
  timer.shorten:
    data:
      - sentences:
          - "(take|remove|subtract) {seconds} (off|from|off of) <which>"
          - "(shorten|decrease|reduce) <which> by {seconds}"

  volume.get:
    data:
      - sentences: ["<tell> [the current ]<volume>[ at| set to]", "how loud is (it|<volume>)"]
  volume.set:
    data:
      - sentences:
          - "[(set|change|put|adjust|make) ]<volume> [to |at ]<level>"
          - "[(set|put|turn|raise|lower|increase|decrease) ]<volume> [up |down ]to <level>"
          - "turn (up|down) <volume> to <level>"
          - "(set|turn) [<the> ]{device} [up |down ]to <level>"
      - sentences: ["[(set|turn) ]<volume> [up ]to [the ](max|maximum|full)", "(max|maximum|full) volume"]
        slots: { percent: 100 }
      - sentences: ["[(set|turn) ]<volume> to half", "half volume"]
        slots: { percent: 50 }
      - sentences: ["(set|change|adjust) <volume>[ to]"]
        metadata: { missing: [percent] }
  volume.up:
    data:
      - sentences:
          - "[turn ]<volume> up[ <little>| by <level>]"
          - "(turn up|raise|increase) (<volume>|<music>|[<the> ]{device})[ <little>| by <level>]"
          - "turn (it|<music>|[<the> ]{device}) up[ <little>| by <level>]"
          - "[make (it|<music>) ][<little> ]louder"
  volume.down:
    data:
      - sentences:
          - "[turn ]<volume> down[ <little>| by <level>]"
          - "(turn down|lower|decrease|reduce) (<volume>|<music>|[<the> ]{device})[ <little>| by <level>]"
          - "turn (it|<music>|[<the> ]{device}) down[ <little>| by <level>]"
          - "[make (it|<music>) ][<little> ](quieter|softer)"
  volume.mute:
    data:
      - sentences: ["mute[ <volume>| [<the> ]{device}]", "(turn off <volume>|turn <volume> off)"]
  volume.unmute:
    data:
      - sentences: ["unmute[ <volume>| [<the> ]{device}]", "(turn on <volume>|turn <volume> [back ]on)"]

  media.pause:
    data:
      - sentences: ["pause[ <music>| it| this]", "stop (<music>|playing[ <music>])"]
  media.play:
    data:
      - sentences: ["(resume|unpause|play)[ <music>]", "(continue|resume|keep) playing[ <music>]", "continue <music>"]
  media.next:
    data:
      - sentences:
          - "[(play|go to|skip to) ][the ]next <track>"
          - "next"
          - "skip[ it| this| [<the> ]<track>]"
  media.previous:
    data:
      - sentences:
          - "[(play|go to|go back to|skip to) ][the ]previous <track>"
          - "previous"
          - "go back (a|1) (song|track)"
  media.status:
    data:
      - sentences:
          - "what is [currently ]playing"
          - "what (song|track|music) is (this|playing|this 1)"
          - "what is this (song|track)[ called]"
          - "what am i listening to"

# Rules for frames: requests whose values have been taken out (agents/reflex/frames.py). A rule applies
# when its cue is in the frame, it takes every value, and a template or the classifier agrees.
#   kind:   the class of examples, where several rules share one. Then only one of them may fit.
#   needs:  values that are asked for when missing.
#   asks:   it only answers, so it may be put as a question.
#   allows: words that would otherwise raise a doubt.
rules:
  clock.time:
    cue: 'time\b|hour\b|clock|how late'
    takes: [place, today]
    asks: true
    allows: 'what does(?= the clock)'
    templates: ["[<tell> ](what time (is it|it is)|[the ][current |local ]time) (in|for) london"]
  clock.date:
    cue: '^(?!.*\b(?:next|last|past|first|second|third|fourth|fifth)\b).*\b(?:date\b|day\b|today|tomorrow|month|year)'
    takes: [day, place]
    asks: true
    allows: 'and(?= (?:the )?(?:day|month|year|date))'
    templates:
      - "what (day|date) (is it|will it be|was it|is) [in |on ](tomorrow|5 minutes|london)"
      - "<tell> (tomorrow date|the date [in |on ](tomorrow|5 minutes|london))"
  timer.start:
    cue: 'timer|count ?down|(?:time|remind|alert|notify|ping|buzz|know|ring|beep|tell)(?: me)? (?:in |after |for |(?:when|once) [\w'' ]*)?5 minutes'
    takes: [seconds, name]
    needs: [seconds]
    allows: 'when(?=.* 5 minutes)|after(?= 5 minutes)|once(?= 5 minutes)'
  timer.list:
    cue: 'timer|countdown'
    takes: [name]
    asks: true
    allows: '^when|until|before'
  timer.cancel:
    cue: '(?:cancel|stop|delete|remove|clear|end|kill|off|rid|scrap|forget)\b.*(?:timer|countdown)\b|timer off'
    takes: [name]
  alarm.set:
    cue: 'alarm|wake|woken|awake|(?:get|be|am) (?:me )?up'
    takes: [at, name]
    needs: [at]
    allows: '(?<=7 )and|(?<=7 am )and(?: then| also)?'
    templates:
      - "[<start> ][<a> ]alarm[ (for|at|in|to|on)][ <moment>][ [(for|at|on) ]<moment>]"
      - "[<start> ]<a> <moment> alarm[ [(for|at|on) ]<moment>]"
      - "wake me[ up][ (at|in|by|on)] <moment>"
  alarm.list:
    cue: 'alarm'
    takes: [which]
    asks: true
    allows: '^when|if'
    templates: ["(list|show|show me|check|what are) [all ][<the> ]alarms", "what alarms (do i have|are set)"]
  alarm.cancel:
    kind: alarm.cancel
    cue: '(?:cancel|stop|delete|remove|clear|kill|off|rid|disable|erase)\b(?!.*\b(?:all|every)\b).*alarm\b|alarm off'
    takes: [which, name]
    templates: ["<cancel> [<the> ][<moment> ]alarm[ (for|at) <moment>]"]
  alarm.cancel_all:
    kind: alarm.cancel
    cue: '(?:cancel|stop|delete|remove|clear|kill|off|rid|disable|erase)\b.*(?:alarms|every alarm)|alarms off'
    takes: [which]
    templates: ["<cancel> [all ][of ][<the> ]alarms"]
  alarm.snooze:
    cue: 'snooze'
    takes: [seconds]
    templates: ["snooze[ it| [<the> ](alarm|reminder)][[ for] 5 minutes]"]
  task.create:
    cue: 'remind|remember|tell me .*(?:7|5 minutes|tomorrow).* to something'
    takes: [text, at]
    needs: [text, at]
    allows: 'later'
    templates:
      - "[[at |on |in ]<moment> ]remind me[ [at |on |in |by ]<moment>] (to|about|that|of) something"
      - "[<start> ][<a> ]reminder[ [at |on |in |for ]<moment>][ (to|about|that|for) something]"
  task.list:
    cue: 'remind|remember|forget|in mind|recall'
    takes: [which]
    asks: true
    allows: 'if|^when|(?:did |do )?\w*(?:not|n''t)(?= (?:want )?(?:to )?forget)'
    templates: ["(list|show|show me|read|check|what are) [all ][<the> ]reminders", "what reminders do i have"]
  task.cancel:
    kind: task.cancel
    cue: '(?:cancel|delete|remove|clear|rid|erase|forget)\b.*reminder\b'
    takes: [text, which]
    templates: ["<cancel> [<the> ]reminder[ (to|about|for) something]"]
  task.cancel_all:
    kind: task.cancel
    cue: '(?:cancel|delete|remove|clear|rid|erase)\b.*reminders'
    takes: [which]
    templates: ["<cancel> [all ][of ][<the> ]reminders"]
  todo.add:
    cue: '(?:add|put|place|include|write|jot|throw|stick|insert|enter|update|sure|needs?|want|like|go|should be)(?:ed)?\b(?!.*(?:off|from) my list).*my list|my list.* (?:add|needs?|with|include)'
    takes: [list, item]
    needs: [item]
    allows: 'and(?= add| put)'
    templates: ["(add|put) (something|an item) (to|on|onto|in) my list"]
  todo.remove:
    cue: '(?:remove|delete|take|erase|cross|check|tick|scratch|strike|drop|rid|mark|clear|nix)\b.*something|something.*(?:off|from) my list'
    takes: [list, item]
    templates: ["(remove|delete|take|cross|check) something (from|off|off of) my list"]
  todo.clear:
    cue: '(?:clear|empty|erase|delete|wipe|remove|take|rid|blank|reset|cancel|nuke|scrap|trash)\b(?!.*(?:something|item\b|thing\b(?<!everything)))'
    takes: [list]
    templates: ["(clear|empty) my list"]
  todo.restore:
    cue: '(?:restore|undo|back)\b.*my list'
    takes: [list]
    templates: ["restore my list", "put (it|that|them) back on my list"]
  todo.list:
    cue: 'my list'
    takes: [list, item, today]
    asks: true
    allows: 'if|what does'
    templates:
      - "(what is on|read|read me|show|show me|check|tell me what is on) my list"
      - "(is|are) something on my list"
  todo.lists:
    cue: 'lists'
    asks: true
    templates: ["(what|which) lists do i have", "(list|show|show me|what are) my lists"]
  volume.set:
    kind: volume.change
    cue: '(?:to|(?<!up )(?<!down )at|on|level|be) 7\b|^(?!.*\b(?:up|down|raise|lower|increase|decrease|reduce|louder|quieter|by)\b).*\b7\b'
    takes: [percent]
  volume.up:
    kind: volume.change
    cue: '^(?!.*(?:(?<!by )7(?! percent)|(?:to|at) 7|too loud|too high|max|full|all the way|highest|loudest)).*\b(?:up|louder|raised?|increased?|higher|boost|crank|too (?:quiet|soft|low))\b'
    takes: [percent]
  volume.down:
    kind: volume.change
    cue: '^(?!.*(?:(?<!by )7(?! percent)|(?:to|at) 7|too (?:quiet|soft|low)|min|all the way|lowest)).*\b(?:down|quieter|softer|(?<!too )low(?:er|ered)|decreased?|reduced?|quietly|softly|too (?:loud|high))\b'
    takes: [percent]
  volume.mute:
    kind: volume.mute
    cue: '^(?!.*\b(?:yourself|warden)\b).*\b(?:mute|silence)\b|(?:sound|audio|volume|speakers?) off|off (?:the |all )?(?:sound|audio|volume|speaker)'
  volume.unmute:
    kind: volume.mute
    cue: 'unmute|(?:sound|audio|volume|speakers?) (?:back )?on\b|on (?:the )?(?:sound|audio|volume|speaker)'
  media.next:
    kind: media.skip
    cue: '^(?!.*\b(?:previous|back|last)\b).*\b(?:next|skip|different|another|change|switch|following|move on|forward)\b'
    allows: 'and(?= .*\b(?:next|following)\b)|after(?= this)|instead$'
  media.previous:
    kind: media.skip
    cue: 'previous|(?:last|back (?:a|to the last)) (?:song|track)'
  media.pause:
    kind: media.hold
    cue: 'pause|stop|hold|halt'
  media.play:
    kind: media.hold
    cue: 'resume|unpause|continue|(?:keep|start) playing|back on|carry on'
  media.status:
    cue: 'song|track|playing|listening|tune\b|sings?\b|singing|music|artist|band'
    asks: true
    allows: 'and(?= who)'
  app.open:
    cue: 'open something'
    takes: [app]
    templates: ["open something"]
