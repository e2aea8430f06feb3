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

questions:
  seconds: For how long?
  percent: To what level?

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
          - "[(set|change|put|turn|adjust|make|raise|lower|increase|decrease) ]<volume> [up |down ][to |at ]<level>"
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
