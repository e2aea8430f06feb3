# Alarms.
precedence: 40
terms:
  an_alarm_call: 'alarm\.\w+'
reflexes:
  - call: alarm.set
    makes_one: true
    is_for_waking: true
    frame:
      cue: 'alarm|wake|woken|awake|(?:get|be|am) (?:me )?up'
      takes: [at, name]
      needs: [at]
      allows: '(?<=7 )and|(?<=7 am )and(?: then| also)?'
      templates:
        - "[<start> ][<a> ]alarm[ (for|at|in|to|on)][ <moment>][ [(for|at|on) ]<moment>]"
        - "[<start> ]<a> <moment> alarm[ [(for|at|on) ]<moment>]"
        - "wake me[ up][ (at|in|by|on)] <moment>"
  - call: alarm.list
    frame:
      cue: 'alarm'
      takes: [which]
      asks: true
      allows: '^when|if'
      templates:
        - "(list|show|show me|check|what are) [all ][<the> ]alarms"
        - "what alarms (do i have|are set)"
  - call: alarm.cancel
    frame:
      kind: alarm.cancel
      cue: '(?:cancel|stop|delete|remove|clear|kill|off|rid|disable|deactivate|unset|erase)\b(?!.*\b(?:all|every)\b).*alarm\b|alarm off'
      takes: [which, name]
      templates:
        - "<cancel> [<the> ][<moment> ]alarm[ (for|at) <moment>]"
  - call: alarm.cancel_all
    frame:
      kind: alarm.cancel
      cue: '(?:cancel|stop|delete|remove|clear|kill|off|rid|disable|erase)\b.*(?:alarms|every alarm)|alarms off'
      takes: [which]
      templates:
        - "<cancel> [all ][of ][<the> ]alarms"
  - call: alarm.snooze
    frame:
      cue: 'snooze'
      takes: [seconds]
      templates:
        - "snooze[ it| [<the> ](alarm|reminder)][[ for] 5 minutes]"
  - call: alarm.change
    after: '<<an_alarm_call>>'
    points: true
    refine: with_the_new_time
    patterns:
      - '<<sorry>><<move>> <<it>> (?P<change>.+)'
  - call: alarm.change
    after: 'alarm\.(?:set|change)'
    points: true
    refine: with_the_new_time
    patterns:
      - '<<sorry>>wake me(?: up)? (?P<change>.+) instead'
      - '(?:no|actually|sorry|wait)(?: (?:no|actually|sorry|wait))* wake me(?: up)? (?P<change>.+)'
      - '<<other_time>>'
  - call: alarm.set
    after: 'alarm\.set'
    refine: on_the_same_day
    patterns: ['(?:(?:set|add) )?(?:another|a second|1 more|1)(?: 1)? (?:for|at) (?P<at>.+?)<<too>>']
  - call: alarm.set
    after: 'alarm\.set'
    refine: on_another_day
    patterns: ['(?:(?:set|add|do) )?(?:(?:the )?same(?: again| time| thing)?|another(?: 1)?|1) (?:on |for )?(?P<day>.+?)(?: too| as well)?']
  - call: alarm.cancel
    after: '<<an_alarm_call>>'
    points: true
    patterns: ['<<sorry>><<remove>> <<it>><<too>>', '<<sorry>>(?:turn|switch) (?:<<it>> off)', '<<not_needed>>']
  - call: alarm.change
    refine: with_the_new_time
    patterns:
      - '<<sorry>>(?P<verb>move|change|push|shift|switch|bring|delay|reschedule|reset|make) (?:the|my) (?:(?P<alarm>.+?) )?alarm (?P<change>.+)'
  - call: alarm.set
    is_for_waking: true
    refine: on_the_same_day
    patterns: ['(?:(?:set|give me|book|i need|i want) )?(?:a )?wake ?up call (?:for|at) (?P<at>.+)', 'ring(?: me| (?:the|an) alarm)? at (?P<at>.+)']
  - call: alarm.set
    refine: on_the_same_day
    patterns: ['(?:set|create|make|add) an alarm (?:for|at) (?P<at>.+) (?:labell?ed|called|named|titled) (?P<name>[a-z]+(?: [a-z]+)?)']
  - call: alarm.list
    tried: last
    patterns:
      - '(?:(?:<<show>>|tell me about|report|what|any|review|confirm) )?(?:(?:all|the|my|next|current|upcoming|active) )*alarms?(?<!^alarm)(?: (?:settings|times|timings|list|status|are (?:on|set)|is set|set))?'
  - call: alarm.cancel
    tried: last
    patterns: ['(?:<<remove>>|turn off|switch off|disable) (?:the |my )?(?P<name>(?!(?:all|every|the|my|security|house|car|smoke|fire|burglar)\b)[a-z'']+(?: [a-z]+)?) alarms?']
  - call: alarm.list
    tried: last
    patterns:
      - '(?:what|which|are|is|do|have|did|how many|tell|show|let me know|check|list|confirm|read|when)\b(?!.*\b(?:set (?:an|a new)|cancel|delete|remove|off|change|you|car|house|fire|smoke|security|is an?|how (?:do|to|can)|\d|tomorrow|\w+day)\b).*\balarms\b.*'
  - call: alarm.cancel
    patterns:
      - '(?:deactivate|unset) (?:my |the )?alarm|<<remove>> (?:my |the )?wake ?up call'
      - '(?:no alarm|don''t wake me(?: up)?|skip (?:my|the) alarm) <<day>>'
  - call: alarm.cancel
    after: '<<an_alarm_call>>'
    points: true
    patterns: ['<<sorry>>skip <<it>> <<day>>']
  - call: alarm.list
    patterns:
      - '(?:when|what time) (?:are you waking|will you wake) me(?: up)?<<maybe_day>>'
      - '(?:do i have|is there|did i set) an alarm(?: set)? (?:for|at) (?P<at>.+)'
      - '(?:(?:do i have|is there|did i set) an alarm(?: set)?|will my alarm (?:ring|go off)) <<day>>'
      - '(?:do i have|is there|did i set) an alarm(?: set)?(?: for the morning)?|what is my (?:earliest|first|next) alarm|how long (?:until|till) my alarm(?: goes off| rings)?'
  - call: alarm.list
    gist:
      cue: 'alarms?'
      takes_days: true
      values: ['\b(?:for|at) (?P<at>noon|\d\d?(?::\d\d)?(?: ?[ap]m| o''?clock)?)(?= |$)']
      words: set time times when next upcoming active turned wake morning scheduled created made ring rings ringing clock settings already still remember sure first earliest programmed saved number work yet pending existing
      unless: '^(?!(?:what|which|when|is|are|do|did|have|has|will|how many|tell|show|check|confirm|list|let me know|give me (?:the|a list|my|all)|see|know|display|read|view|review|any|remind me of)\b)|you set|to set|what is an|off|car|fire|smoke|house|security'
examples:
  alarm.set: |
    set an alarm for 7 am | wake me up at 6 | i need an alarm | set an alarm | make a new alarm | i want an alarm set
    create an alarm for tomorrow | i need an alarm for 6:30 tomorrow morning | i have to be up at 5
    i need to get up at 8 tomorrow | get me up at 7 | i must be awake by 6 am | make sure i am up by 7
    make sure i wake up at 9 | i want to be woken up at 6 | give me a wake up call at 5:45 | wake me
    set my alarm to go off at 7 | have an alarm ring at 4 pm | schedule an alarm for noon | put an alarm on for 8
    alarm at 6 on weekdays | i'd like an alarm to go off in 20 minutes | sound an alarm at 3 pm | turn on an alarm for 7
    add an alarm for saturday at 9 am | set a wake up alarm for 6 | set an alarm to wake me at 7 tomorrow
    tomorrow wake me at 8 | for tomorrow set an alarm at 5 am | can i get an alarm for 10 pm
    i need my alarm set for 4 am | program the alarm for 6 am | set up a new alarm | set the alarm clock for 7
    i need to wake up at 6 so set an alarm | set a recurring alarm for 7 every day
    set a repeating alarm at 8 on mondays | ring the alarm at 9 | is it possible to set an alarm
    set another alarm for 7:15 | activate an alarm for 6 | i would like to have an alarm created | start an alarm
    set alarms for 6 and 6:30 | set an alarm for 8 am and another for 9 pm | wake me at both 6 and 7
    i want alarms at 2 pm and 4 pm | make alarms for 7 and 8 tomorrow | i need an alarm at 9 am and 1 pm
  alarm.list: |
    what alarms do i have | do i have any alarms set | is my alarm on | is there an alarm for tomorrow
    when is my next alarm | check my alarms | what time is my alarm set for | did i set an alarm
    did i set an alarm for tomorrow | which alarms are active | read me my alarms | how many alarms are on
    tell me about my alarms | show all the alarms i have set | are any alarms set for monday | when does my alarm go off
    check if my alarm is set | give me a list of my alarms | do i have an alarm at 7 | confirm my alarm
    what are my current alarms | let me know about upcoming alarms
  alarm.cancel: |
    cancel my alarm | delete the 7 am alarm | turn off tomorrow's alarm | remove the alarm set for 6
    get rid of my alarm for monday | disable the alarm | switch off my 8 o'clock alarm | erase the alarm i set
    cancel all my alarms | remove every alarm | clear the alarms for tomorrow | turn all alarms off
    take off the alarm at 5 | delete all of the alarms i have | turn my alarm off
  alarm.snooze: |
    snooze | snooze it a bit | hit snooze | hit the snooze button | snooze for another 5 minutes | let me snooze
    snooze that alarm for 20 minutes
