# Timers.
precedence: 30
expansion_rules:
  timer: "(timer|countdown)"
  called: "(called|named|for|for the|for my) {name}"
  which: "([<the>] [{name} ]<timer>|[<the>] <timer> <called>)"
terms:
  a_timer_call: 'timer\.\w+'
  length: '(?P<length>\d+|<<duration>>)'
reflexes:
  - call: timer.start
    makes_one: true
    sentences:
      - "[<start> ][<a> ][{name} ]<timer> [for |of |to ]{seconds}[ from now][ <called>]"
      - "[<start> ][<a> ]{seconds} [{name} ]<timer>"
      - "[<start> ][<a> ]{seconds} <timer> <called>"
      - "[<start> ][<a> ]<timer> <called> for {seconds}"
      - "(count down|countdown|time|time me for)[ for| from] {seconds}"
    frame:
      cue: 'timer|count ?down|(?:time|remind|alert|notify|ping|buzz|know|ring|beep|tell)(?: me)? (?:in |after |for |(?:when|once) [\w'' ]*)?5 minutes'
      takes: [seconds, name]
      needs: [seconds]
      allows: 'when(?=.* 5 minutes)|after(?= 5 minutes)|once(?= 5 minutes)'
  - call: timer.start
    missing: [seconds]
    makes_one: true
    sentences:
      - "(set|start|create|set up|i need) (a|an|another|a new|a second) [{name} ]<timer>[ for]"
      - "(set|start|create|set up) [a ]<timer>[ (called|named|for the|for my) {name}]"
  - call: timer.list
    sentences:
      - "how (much time|long|much longer|much)[ is| do i have][ left| remaining] (on|for|in) <which>"
      - "how (much time|long) (is|do i have) (left|remaining)"
      - "(time|what is) (left|remaining) on <which>"
      - "[what is the ]status of (<which>|[<the> ]timers)"
      - "[{name} ]<timer> status"
      - "(check|check on) <which>"
      - "(list|show|check|show me|what are) [all ][<the> ]timers"
      - "(what|which|how many) timers (are running|are set|do i have[ running| set])"
      - "(are there|do i have) any timers[ running| set]"
    frame:
      cue: 'timer|countdown'
      takes: [name]
      asks: true
      allows: '^when|until|before'
  - call: timer.cancel
    sentences:
      - "<cancel> <which>"
      - "turn <which> off"
    frame:
      cue: '(?:cancel|stop|delete|remove|clear|end|kill|off|rid|scrap|forget)\b.*(?:timer|countdown)\b|timer off'
      takes: [name]
  - call: timer.cancel_all
    sentences:
      - "<cancel> [all |both ][of ][<the> ]timers"
      - "<cancel> every timer"
  - call: timer.pause
    sentences:
      - "(pause|hold) <which>"
  - call: timer.resume
    sentences:
      - "(resume|continue|unpause) <which>"
  - call: timer.extend
    sentences:
      - "add [another ]{seconds} (to|on) <which>"
      - "put (another {seconds}|{seconds} more) on <which>"
      - "give <which> another {seconds}"
      - "(extend|increase) <which> by {seconds}"
  - call: timer.change
    sentences:
      - "(change|reset|switch) <which> to {seconds}"
      - "[actually |no |sorry ]make (that|this|the|my) [{name} ]<timer> [for ]{seconds}[ instead]"
      - "set (that|this) [{name} ]<timer> (to|for) {seconds}[ instead]"
  - call: timer.shorten
    sentences:
      - "(take|remove|subtract) {seconds} (off|from|off of) <which>"
      - "(shorten|decrease|reduce) <which> by {seconds}"
  - call: timer.change
    after: '<<a_timer_call>>'
    points: true
    refine: with_the_length
    patterns: ['<<sorry>>(?:make|change|set|switch|reset) <<it>> (?:to |for )?<<length>><<too>>']
  - call: timer.change
    after: 'timer\.(?:start|change)'
    points: true
    refine: with_the_length
    patterns:
      - '<<i_meant>> (?:for )?<<length>>(?: not \d+)?<<too>>'
      - '<<length>> (?:instead|not \d+)'
      - '<<sorry>>not \d+(?: minutes)? <<length>>'
  - call: timer.extend
    after: '<<a_timer_call>>'
    points: true
    refine: with_the_length
    patterns:
      - '<<sorry>>(?:add|put) (?:on )?(?:another )?<<length>>(?: more)?(?: (?:to|on|onto) <<it>>)?'
      - '<<sorry>>(?:give <<it>>|give me) (?:another (?=\d)|(?=\d+ more|another))<<length>>'
      - '<<sorry>>extend <<it>> by <<length>>'
      - '(?=\d+ more)<<length>>'
  - call: timer.shorten
    after: '<<a_timer_call>>'
    points: true
    refine: with_the_length
    patterns:
      - '<<sorry>>(?:take|knock|cut) <<length>> (?:off|from)(?: of)?(?: <<it>>)?'
      - '<<sorry>>(?:shorten|reduce|cut) <<it>> by <<length>>'
  - call: timer.start
    after: 'timer\.start'
    refine: with_the_length
    patterns:
      - '(?:(?:set|start) )?(?:another|a second|1 more)(?: 1| timer)? for <<length>>'
      - '(?:(?:set|start) )?an? (?:(?P<name>[a-z]+) )?timer for (?P<length>\d+)'
      - '1 for (?:the )?(?P<name>[a-z]+) for <<length>>'
  - { call: timer.resume, after: 'timer\.pause', points: true, patterns: ['<<sorry>>(?:carry on|go on|continue|resume|keep going)'] }
  - call: timer.start
    after: 'timer\.start'
    refine: like_the_last
    patterns: ['(?:the )?same again|do (?:that|it) again']
  - call: timer.start
    refine: with_two_lengths
    patterns:
      - '(?:set|start|i need|give me) (?:2 )?timers(?: 1)? for (?P<length>\d+|<<duration>>) and(?: (?:1|another|the other)(?: 1)?)?(?: for)? (?P<second>\d+|<<duration>>)'
  - call: timer.list
    tried: last
    if_known: true
    patterns:
      - '(?:tell me )?how (?:long|much(?: time| longer)?)(?: (?:is|do i have))?(?: left| remaining| to go)? (?:on|for) (?:the|my) (?P<name>[a-z]+(?: [a-z]+)?)'
      - '(?:tell me )?how (?:long|much(?: time| longer)?)(?: has| does)? (?:the|my) (?P<name>[a-z]+(?: [a-z]+)??)(?: (?:has|have|got))+(?: left| to go)?'
  - call: timer.cancel
    after: '<<a_timer_call>>'
    points: true
    patterns: ['<<sorry>><<remove>> <<it>><<too>>', '<<sorry>>(?:turn|switch) <<it>> off', '<<sorry>>(?:stop|end) <<it>>', '<<sorry>>(?:forget|scrap) th(?:e|at) timer', '<<not_needed>>']
  - { call: timer.pause, after: '<<a_timer_call>>', points: true, patterns: ['<<sorry>>(?:pause|hold) <<it>>'] }
  - { call: timer.resume, after: '<<a_timer_call>>', points: true, patterns: ['<<sorry>>(?:resume|unpause|continue) <<it>>', '<<sorry>>start <<it>>(?: going)? again'] }
  - { call: timer.list, after: '<<a_timer_call>>', points: true, patterns: ['how (?:long|much(?: time)?) is left on <<it>>'] }
  - call: timer.start
    refine: with_the_length
    patterns:
      - '(?:i need|i want|give me) a timer (?:that is )?set (?:at|for|to) (?P<length><<duration>>)(?: exactly)?'
      - '(?P<length><<duration>>) is (?:what the timer should be(?: set)?(?: at| to| for)?|the (?:setting|time|length) for the timer)'
      - 'the timer should (?:have|be(?: set)?(?: at| to| for)?) (?P<length><<duration>>)(?: (?:set to|on) it)?'
      - 'set (?P<length><<duration>>) for (?:the |my )?(?P<name>(?!me|it)[a-z]+)'
examples:
  timer.start: |
    i need a timer | i want a timer set | start a countdown | get a timer going | put a timer on
    get a 10 minute timer going | i need a timer set for 4 minutes | time 3 minutes | put 8 minutes on the timer
    put 2 minutes on a timer | let me know when 10 minutes are up | tell me when 5 minutes have passed
    tell me when it's been 20 minutes | alert me in 15 minutes | remind me in 10 minutes | ping me in an hour
    buzz me after 20 minutes | notify me in 30 seconds | ring in 4 minutes | beep after 90 seconds
    set a timer to go off in 7 minutes | have a timer go off after 2 hours | make a timer that lasts 12 minutes
    start counting down 3 minutes with a timer | start up a timer | set the timer | fire up a 25 minute timer
    can i get a timer for 6 minutes | can i have a 9 minute timer | new timer | is it possible to set a timer
    i'd like a timer for 45 seconds | set me a timer | run a quick timer for 30 seconds | turn on a timer for 5 minutes
    begin a countdown of 3 minutes | set a timer for the eggs for 6 minutes | i need you to start my timer
    activate a timer | set up a timer that ends in 15 minutes | program a timer for 40 minutes
    let me know in 5 minutes | timer | set a timer to ring 8 minutes from now
  timer.list: |
    how is my timer doing | how much longer does the timer have | how much is left on the countdown
    what is the timer at | where is my timer at | how long until the timer goes off | when will the timer ring
    when does my timer end | is there a timer running | is the timer still going | do i have a timer on
    tell me about my timers | how many minutes remain on the timer | read out my timers
    how long before my timer is done
  timer.cancel: |
    scrap the timer | forget the timer | forget about my timer | switch off the timer | shut the timer off
    get rid of that countdown | cancel the timer i just set | stop the running timer | cancel the current timer
    end my countdown | delete the timer that is running
