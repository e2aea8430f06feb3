# Reminders, scheduled prompts and the heartbeat.
precedence: 50
questions:
  text: What should I remind you about?
terms:
  a_task_call: 'task\.\w+'
  heartbeat: '(?:the |your )?heart ?beat'
  a_reminder: '(?:the |my )?(?:(?P<name>.+?) (?:reminder|task)|(?:reminder|task) (?:to|about|for) (?P<name_>.+))'
reflexes:
  - call: task.create
    makes_one: true
    frame:
      cue: 'remind|remember|tell me .*(?:7|5 minutes|tomorrow).* to something'
      takes: [text, at]
      needs: [text, at]
      allows: 'later'
      templates:
        - "[[at |on |in ]<moment> ]remind me[ [at |on |in |by ]<moment>] (to|about|that|of) something"
        - "[<start> ][<a> ]reminder[ [at |on |in |for ]<moment>][ (to|about|that|for) something]"
  - call: task.list
    frame:
      cue: 'remind|remember|forget|in mind|recall'
      takes: [which]
      asks: true
      allows: 'if|^when|(?:did |do )?\w*(?:not|n''t)(?= (?:want )?(?:to )?forget)'
      templates:
        - "(list|show|show me|read|check|what are) [all ][<the> ]reminders"
        - "what reminders do i have"
        - "what (is it|are the things)[ that] i wanted to remember"
  - call: task.cancel
    frame:
      kind: task.cancel
      cue: '(?:cancel|delete|remove|clear|rid|erase|forget)\b.*reminder\b'
      takes: [text, which]
      templates:
        - "<cancel> [<the> ]reminder[ (to|about|for) something]"
  - call: task.cancel_all
    frame:
      kind: task.cancel
      cue: '(?:cancel|delete|remove|clear|rid|erase)\b.*reminders'
      takes: [which]
      templates:
        - "<cancel> [all ][of ][<the> ]reminders"
  - call: task.resume
    args: { name: heartbeat }
    patterns:
      - '(?:resume|unpause|start|enable|(?:turn|switch) on) <<heartbeat>>'
      - '(?:turn|switch) <<heartbeat>> on'
  - call: task.pause
    args: { name: heartbeat }
    patterns:
      - '(?:pause|stop|disable|(?:turn|switch) off) <<heartbeat>>'
      - '(?:turn|switch) <<heartbeat>> off'
  - call: task.pause
    refine: naming_one
    patterns:
      - 'pause <<a_reminder>>'
  - call: task.resume
    refine: naming_one
    patterns:
      - '(?:resume|unpause) <<a_reminder>>'
  - call: task.list
    patterns:
      - '(?:what are|list|show|show me) (?:my |the |your )?scheduled tasks'
      - 'what tasks are scheduled'
  - call: task.update
    after: '<<a_task_call>>'
    points: true
    refine: with_the_new_time
    patterns:
      - '<<sorry>><<move>> <<it>> (?P<change>.+)'
  - call: task.update
    after: 'task\.(?:create|update)'
    points: true
    refine: with_the_new_time
    patterns:
      - '<<sorry>>remind me (?P<change>.+) instead'
      - '<<i_meant>> remind me (?P<change>.+)'
      - '<<other_time>>'
  - call: task.create
    after: 'todo\.(?:add|list)'
    points: true
    refine: about_the_entry
    patterns: ['<<sorry>>remind me (?:about|of|to do) <<an_entry>> (?P<at>.+)']
  - call: task.create
    after: 'todo\.add'
    refine: about_the_entry
    patterns: ['<<sorry>>remind me (?:about|of|to do) (?:it|that) (?P<at>.+)']
  - call: task.create
    after: 'task\.create'
    refine: once_more
    patterns: ['(?:also )?(?:(?:remind me )?again|(?:set |add )?another(?: 1)?(?: for)?) (?P<at>.+?)<<too>>']
  - call: task.update
    after: 'task\.(?:create|update)'
    points: true
    refine: with_the_new_words
    patterns:
      - '<<sorry>>(?:make|have) <<it>> say (?P<text>.+?)<<too>>'
      - '<<sorry>>(?:i meant?|i was thinking of|make (?:it|that)|change (?:it|that) to) (?P<chore>.+?)<<too>>'
  - call: task.update
    after: 'task\.(?:create|update)'
    points: true
    refine: with_another_ending
    patterns: ['<<sorry>>not (?P<denied>.+)']
  - call: task.cancel
    after: '<<a_task_call>>'
    points: true
    patterns: ['<<sorry>><<remove>> <<it>><<too>>', '<<not_needed>>']
  - call: task.list
    after: 'task\.list'
    patterns: ['<<what_about>><<day>>']
  - call: task.update
    refine: with_the_new_time
    patterns:
      - '<<sorry>>(?P<verb>move|change|push|shift|bring|delay|postpone|reschedule) (?:the|my) (?:(?P<name>.+?) )?reminder (?P<change>.+)'
  - call: task.cancel
    if_known: true
    refine: naming_one
    patterns: ['<<sorry>><<remove>> <<a_reminder>>']
  - call: task.cancel
    patterns: ['(?:stop reminding me|(?:take away|forget|ditch) the reminder) (?:to|about|of) (?P<name>.+)']
  - call: task.list
    patterns: ['(?:did i set|do i have|have i (?:got|set)|is there|(?:when|what time) is) (?:a|my|the) reminder (?:for|about|to) (?:the |my )?(?P<name>[a-z ]+)(?<!day)(?<!tomorrow)']
  - call: task.create
    tried: last
    refine: with_words_and_time
    patterns:
      - '(?:(?:remind|notify|alert) me|remind(?= (?:to|about|at|on)\b)|(?:set|add|create|make|keep|put|schedule|give me|send me|new|i need|i want)(?: up)?(?: me)?(?: an?)?(?: new| calendar)? (?:reminder|notification|alert)|set my calendar to remind me|i need to be reminded|help me remember|don''t let me forget|reminder(?= [a-z])|(?:ping|nudge) me) (?P<rest>.+)'
      - '(?:add|put|set) a reminder (?:in|on|to) (?:my|the) calendar (?P<rest>.+)'
      - '(?P<rest>i have .+?)(?: so)?(?: can you| please)? (?:remind me|set a reminder)(?: (?:about|of|for) (?:it|that))?'
  - call: task.list
    gist:
      cue: 'reminders?'
      takes_days: true
      words: pending upcoming coming active open list saved next outstanding left remaining due scheduled today's
      unless: '^(?:a |new )?reminder|(?:need|want|like|me|get) a|off|alarm'
examples:
  task.create: |
    remind me to call the bank | remind me at 5 to leave | set a reminder | make a reminder | i need a reminder
    create a new reminder | add a reminder | i need a reminder to water the plants
    i want to be reminded to pay rent tomorrow | set up a reminder for me to stretch every hour
    don't let me forget to lock up | make me a reminder to renew the lease | give me a reminder at noon about lunch
    put in a reminder to call home | i'd like a reminder set | i need to be reminded of something
    remind me about something | remind me of something later | set a reminder for tomorrow at 9
    schedule a reminder for friday to send the form | can i get a reminder to feed the cat at 6
    tomorrow at 8 remind me to take out the bins | send me a reminder to book the car | help me remember to buy stamps
    i must remember to ring back at 4 | tell me at 3 to take a break | write a reminder that the rent is due
    i need a reminder set to check the oven in 10 minutes | new reminder | set a daily reminder to take my pills at 8
    make sure i remember to pack tonight | set a reminder to remind me to leave at 4 | remind me later
    is it possible to set a reminder | open up a new reminder | save a reminder about the dentist
    be sure to remind me to vote | i want a reminder made | have me reminded to post the letter | remind me
    create a reminder for myself | start a reminder | leave me a reminder to call
  task.list: |
    what are my reminders | do i have any reminders | read my reminders | what reminders are set | tell me my reminders
    go through my reminders | what did i ask you to remind me about | what was i supposed to remember
    what did i want to be reminded of | what do i need to remember | are there reminders for today
    any reminders for tomorrow | what is on my reminder list | read out the list of reminders | did i set any reminders
    what have i asked to be reminded about | which reminders have i made | let me hear my reminders
    check if i have reminders | what am i meant to remember | give me all my reminders | how many reminders do i have
    repeat my reminders | what did i put on my list of reminders | what were you going to remind me of
    recite the reminders i saved | what things did i tell you to remind me of | i want to know what is in my reminders
    what was i trying not to forget | what items are on my reminders | tell me what i wanted to remember
    what was i meant to recall | what have i forgotten that is in my reminders | what should be remembered today
    what was the thing i was trying to remember | what did you need to remind me about
    what have you got to remind me of
  task.cancel: |
    cancel the reminder | delete my reminder to call the bank | remove the reminder about the dentist
    get rid of that reminder | forget the reminder | erase the 5 pm reminder | clear my reminders | delete all reminders
    cancel all of my reminders for tomorrow | remove all the reminders i set
