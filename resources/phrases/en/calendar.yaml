# The calendar.
precedence: 140
questions:
  title: What shall I call it?
  days: For which day?
terms:
  enter: '(?:add|put|set(?: up)?|create|make|mark|note|record|register|save|enter|schedule|place|write|include|insert|stick|log|jot down|put down)'
  on_the_calendar: '(?:to|on|in|into|onto) (?:my |the )?(?:calendar|diary|agenda|schedule)'
  alert_me: '(?:(?:remind|alert|notify|warn|ping) me|(?:give me|send me|set|add)(?: an?)? (?:reminder|alert|notification|heads up)(?: for(?= \d| an? | half))?)'
  o_clock: '(?:noon|\d\d?(?::\d\d)?(?: ?[ap]m| o''?clock)?)'
  some_hours: '\b(?P<hours>(?:between|from) <<o_clock>> (?:and|to|until|till) <<o_clock>>|(?:after|before) <<o_clock>>)(?= |$)'
  a_calendar_call: 'calendar\.\w+'
  off_the_calendar: '(?: (?:from|on|in|off) <<calendar>>)?'
  calendar: '(?:my|the) (?:calendar|agenda|schedule|diary)'
  events: '(?:meetings?|appointments?|events?|plans)'
  event: '(?:meeting|appointment|event)'
reflexes:
  - call: calendar.agenda
    patterns:
      - '(?:check |tell me |show me )?what is on(?: <<calendar>>)? <<day>>'
      - '(?:do i have|are there) any (?:calendar )?<<events>> (?:on|in) <<calendar>> <<day>>'
      - 'how many <<events>> do i have <<day>>'
      - '<<show>> (?:on |in )?<<calendar>>(?: like)?<<maybe_day>>'
      - 'what (?:do i have|have i got) (?:(?:on|in) <<calendar>>|planned|scheduled|going on|coming up)<<maybe_day>>'
      - 'what (?:do i have|have i got|am i doing) <<day>>'
      - '(?:do i have|have i got|is there) anything (?:planned |scheduled )?(?:(?:on|in) <<calendar>> )?<<day>>'
      - '(?:(?:do i have|have i got|are there) (?:any |an? )?|any |<<show>> my )<<events>>(?: scheduled| planned)? <<day>>'
      - 'what <<events>> (?:do i have|have i got)(?: scheduled| planned)?<<maybe_day>>'
      - '(?:what|how) does <<calendar>> look(?: like)?<<maybe_day>>'
  - call: calendar.next
    patterns:
      - '(?:what|when|what time) is my next <<event>>'
      - 'what is next on <<calendar>>'
      - '(?:when|what time) is my (?:next )?(?P<title>.+ <<event>>|<<event>> with .+?)(?: scheduled(?: for)?)?'
  - call: calendar.free
    patterns:
      - '(?:when )?am i (?:free|available) <<day>>'
      - 'am i (?:free|available) (?P<at>.+)'
  - call: calendar.create
    refine: with_title_and_time
    patterns:
      - '<<enter>> (?P<before>.+?) <<on_the_calendar>>(?: (?P<after>.+))?'
      - '<<enter>> <<on_the_calendar>>(?: that)? (?P<before>.+)'
      - '(?:<<enter>>|new|i need) (?:(?:an?|this|the|new|repeating|recurring|calendar) )*(?:event|entry)(?: (?:called|named|titled|of|that|about))?(?P<before> .+)?'
      - '(?:mark|update|set) <<calendar>> (?:for|with) (?P<before>.+)|calendar add (?P<before_>.+)'
      - 'i(?: have| have got|''ve got) (?P<before>.+?)(?: so)?(?: please| can you)? (?:(?:add|put|note|save|write) (?:it|that)(?: in| down)?(?: <<on_the_calendar>>)?)'
      - '(?P<after>(?:on \w+|tomorrow|next \w+)(?: at \d\S*(?: [ap]m)?)?) (?:add|schedule|set up|put in) (?:an? )?(?P<whole>(?:<<event>>|call|lunch|dinner) .+)'
      - 'mark (?P<after>.+?) as (?:an? )?(?P<before>busy|holiday|day off|vacation)'
      - '(?:note|write down) that i have (?P<whole>an? (?:\w+ )?<<event>> .+)'
      - '(?:create|add|make|set) an? event (?P<after>.+) and (?:call|name|title) it (?P<before>.+)'
      - 'plan (?P<whole>(?:an? )?(?:\w+ )?(?:dinner|lunch|breakfast|call) .+)'
      - '(?P<timed>(?:meeting|appointment|lunch|dinner) with .+)'
      - '(?:i want|i''d like|note|calendar (?:set|schedule)) (?:an? )?(?P<timed>(?:\w+ )?<<event>> .+)'
      - 'put (?P<before>an? (?:\w+ )?<<event>>) in (?P<after>.+)'
      - '(?:for|on) (?P<after>\w+day|tomorrow) <<enter>> (?P<before>.+?) <<on_the_calendar>>'
      - '<<enter>> (?P<before>.+?) (?:to|on|in) (?P<after>\w+day|tomorrow)''s (?:calendar|schedule|agenda)'
      - 'save the date (?P<after>.+?) for (?P<before>.+)'
      - '(?:i have|there is) (?P<before>.+?) (?:set|add|create|make) (?:the|an?) event'
      - '(?:schedule|book|set up|set|fix|arrange|add|create|make|plan|put in|i need|i have) (?:me )?(?:an? )?(?:new )?(?P<whole>(?:\w+ )?<<event>>(?: .+)?|(?:call|lunch|dinner|coffee|breakfast|drinks) with .+)'
      - '(?:schedule|pencil in|block(?: out| off)?|set aside|book(?: in)?(?! an? (?!.*(?:<<event>>|call|lunch|dinner|coffee|drinks|haircut|slot|hour|session|review|catch up|1 to 1)))(?! (?:me )?(?:an? |the )?(?:\w+ )?(?:table|hotel|room|car|seats?|reservation|trip|return)| .+ (?:to|from) [a-z]))(?: me)?(?: in)?(?: for)? (?P<whole>.+)'
      - '(?:add|put in|put|(?:set|mark|save)(?=.* (?:birthday|anniversary))) (?P<timed>.+)'
  - call: calendar.update
    refine: with_the_alert
    patterns:
      - '<<alert_me>> (?P<alert><<duration>>) (?:before|ahead of|prior to) (?P<event>.+)'
      - '<<alert_me>> (?:about|of|for) (?P<event>.+?) (?P<alert><<duration>>) (?:before(?:hand)?|ahead|earlier|early|prior|in advance)'
      - '<<alert_me>> (?:before|ahead of) (?P<event>.+)'
  - call: calendar.update
    after: '<<a_calendar_call>>'
    points: true
    patterns:
      - '<<sorry>><<alert_me>> (?P<alert><<duration>>) (?:before(?:hand)?|ahead|early|in advance)(?: of)?(?: <<it>>)?'
      - '<<sorry>><<alert_me>> (?:about|of) <<it>> (?P<alert><<duration>>) (?:before(?:hand)?|ahead|early|in advance)'
      - '<<sorry>>(?:change|set) the (?:place|location)(?: (?:of|for) <<it>>)? to (?P<place>.+)'
  - call: calendar.move
    after: '<<a_calendar_call>>'
    points: true
    refine: with_the_new_time
    patterns:
      - '<<sorry>>(?:<<move>>|do) <<it>> (?P<change>.+)'
  - call: calendar.move
    after: 'calendar\.(?:create|move)'
    points: true
    refine: with_the_new_time
    patterns: ['<<other_time>>']
  - call: calendar.update
    after: '<<a_calendar_call>>'
    points: true
    refine: with_the_new_name
    patterns: ['<<sorry>>(?:rename <<it>>(?: to| as)?) (?P<new_title>.+)', '<<sorry>>(?:call|name) (?:it|that) (?!off$)(?P<new_title>.+?)<<too>>']
  - call: calendar.cancel
    after: '<<a_calendar_call>>'
    points: true
    patterns: ['<<sorry>><<remove>> <<it>><<off_the_calendar>><<too>>', '<<sorry>>(?:call|take) <<it>> off(?: <<calendar>>)?']
  - call: calendar.details
    after: '<<a_calendar_call>>'
    points: true
    patterns: ['(?:where|how long|when|what time) is <<it>>(?: again)?', 'who is <<it>> with', 'who is (?:coming|invited|going)(?: to <<it>>)?', '(?:tell me )?more about <<it>>']
  - call: calendar.agenda
    after: 'calendar\.agenda'
    patterns: ['<<what_about>><<day>>']
  - call: calendar.agenda
    after: 'calendar\.agenda'
    refine: on_the_next_day
    patterns: ['<<what_about>>(?:on )?the (?:day after(?: that)?|(?:next|following) day)']
  - call: calendar.next
    after: 'calendar\.next'
    refine: after_the_next
    patterns: ['<<what_about>>(?:what is |what comes )?(?:the 1 )?after (?:that|it)']
  - call: calendar.free
    after: 'calendar\.free'
    patterns: ['<<what_about>><<day>>']
  - call: calendar.free
    after: 'calendar\.free'
    refine: at_another_hour
    patterns: ['<<what_about>>(?:at )?(?P<hour><<o_clock>>)(?: then| instead)?']
  - call: calendar.cancel
    args: { which: all }
    refine: with_the_days
    patterns:
      - '(?:clear|wipe|empty|erase|delete|clean|reset|cancel)(?: out| up)? (?:all )?(?:my |the )?(?:whole |entire )?(?:calendar|schedule|agenda|diary)(?: clean)?<<maybe_day>>'
      - '(?:<<remove>>|take|clean)(?: out| off)? (?:all|everything|every)(?: of)?(?: my| the| that is| i have)?(?: calendar| upcoming| scheduled| future)?(?: <<events>>| entries| items| things| data)?(?: (?:from|on|in|off|out of|off of|of) (?:<<calendar>>|calendar))<<maybe_day>>'
      - '<<remove>> (?:all (?:of )?)?(?:my |the )?(?:calendar |upcoming |scheduled )?(?:meetings|appointments|events|plans)(?: scheduled| of)?<<off_the_calendar>><<maybe_day>>'
      - '<<remove>> (?:all (?:of )?)?(?P<day>today|tomorrow|\w+day|this week)''?s (?:meetings|appointments|events|plans|schedule)'
      - '(?:cancel|clear|wipe|(?:delete|remove|erase)(?=.* (?:i have|planned|scheduled))) (?:everything|whatever)(?: i have)?(?: planned| scheduled)? <<day>>'
      - '<<remove>> all(?: of)?(?: my| the)? calendar (?:entries|items|data)<<maybe_day>>'
      - '(?:clear|free up) my (?P<day>(?:\w+day|tomorrow)(?: \w+)?|weekend)'
      - 'make <<calendar>> (?:clear|empty|blank)<<maybe_day>>'
  - call: calendar.cancel
    args: { which: all }
    patterns: ['<<remove>> all(?: of)?(?: my| the)? <<events>> with (?P<person>[a-z]+(?: [a-z]+)??)<<off_the_calendar>>']
  - call: calendar.cancel
    args: { which: next }
    patterns: ['<<remove>> (?:my|the) next (?:activity|engagement|(?:calendar )?entry)<<off_the_calendar>>']
  - call: calendar.search
    args: { title: birthday }
    patterns: ['(?:(?:are there|do i have) any birthdays|whose birthday is(?: it)?) <<day>>']
  - call: calendar.agenda
    patterns:
      - 'what is (?:scheduled|booked|left)(?: for me)? (?P<day>(?:for |on )?(?:\w+day|tomorrow|tonight|(?:this|next) \w+))'
      - '(?:is (?:there )?anything|what do i have) (?:happening|going on) (?P<day>on .+)'
      - '(?:have i got|do i have|is there) an? <<event>> with (?P<person>[a-z]+) <<day>>'
  - call: calendar.cancel
    missing: [title]
    question: Which event?
    patterns: ['<<remove>> (?:this|that|it|something) (?:from|off) <<calendar>>']
  - call: calendar.cancel
    args: { which: all, day: today }
    patterns: ['(?:clear|free up) my day']
  - call: calendar.cancel
    tried: last
    refine: with_the_event
    patterns:
      - '<<sorry>>(?:<<remove>>|take) (?:(?:from|off) <<calendar>> )?(?P<event>.+?)(?P<surely> (?:from|on|in|off) (?:my |the )?(?:calendar|agenda|schedule|diary)(?: (?P<after>.+))?)?'
      - 'take (?:off (?P<event>.*<<event>>.*)|(?P<event_>.*<<event>>.*) off)'
      - '(?:scratch|strike|nix) (?P<event>(?:my|the) .*<<event>>.*)'
      - 'i don''t need (?P<event>.*<<event>>.*) any ?more'
      - '(?:cross|strike) (?P<event>.+?)(?P<surely> (?:off|from) <<calendar>>)'
      - '(?P<event>(?:my|the) .*<<event>>.*?) (?:is|was|got|has been) (?:cancell?ed|called off|off)(?: so)? <<remove>> it'
      - '(?:find|search for|look for) (?P<event>.+) and <<remove>> it'
      - '(?:i (?:want|need|would like)|i''d like) (?P<event>.+?) (?:to be )?(?:removed|deleted|cancell?ed|erased|taken)(?P<surely> (?:from|off) <<calendar>>)?'
      - '<<remove>> (?P<event>.+?)(?P<surely> from my (?P<after>\w+day)(?:''s)? (?:calendar|agenda|schedule))'
  - call: calendar.move
    tried: last
    refine: with_the_event_and_time
    patterns: ['<<sorry>>(?P<verb>move|change|push|shift|bump|bring|pull|delay|postpone|reschedule) (?P<rest>.+)']
  - call: calendar.update
    tried: last
    refine: with_the_new_name
    patterns: ['<<sorry>>rename (?P<event>.+?) (?:to|as) (?P<new_title>.+)']
  - call: calendar.search
    tried: last
    refine: with_the_event
    patterns:
      - '(?:(?:when|what time|what day) (?:is|are|does|do i have(?: to be at)?|am i (?:seeing|meeting|having))) (?P<event>.+?)(?: (?:start|begin|again)|(?P<surely> scheduled(?: for)?))?(?: (?P<after>(?:on )?\w+day|to(?:night|morrow)))?'
  - call: calendar.search
    tried: last
    refine: with_the_event
    patterns:
      - '(?:where is|(?:(?:tell|give|show) me |get )?(?:all |more |the )*(?:details|information|info) (?:about|on|of|for)|tell me (?:more )?about) (?P<event>(?:my|the|today''s|tomorrow''s) (?:.+ )?(?:<<event>>|party)(?: .+)?)'
  - call: calendar.search
    tried: last
    refine: with_the_event
    patterns: ['(?:tell me |do you know )?(?:when|what time) (?P<event>(?:the|my) .+) (?:is|starts)']
  - call: calendar.agenda
    patterns:
      - '(?:(?:what|where) (?:do i|all do i)|is there anything(?: that)? i|do i) (?:have|need) to (?:do|be|go)(?: anything| anywhere)? <<day>>'
      - 'what is (?:(?:happening|going on|coming up) for me|planned) <<day>>|(?:is there )?anything planned (?P<day_>.+)'
      - '(?:what|how) (?:does|is) (?:my )?(?P<day>.+?) look(?:ing)?(?: like)?'
      - '(?:(?:what|how) (?:does|is)|(?:give me )?a (?:summary|rundown) of|(?:run|go) through) my day(?: look(?:ing)?(?: like)?| like)?(?: today)?|what have i got on'
      - '(?:tell me about|<<show>>) (?P<day>today|tomorrow|\w+day)''?s <<events>>'
      - '(?:list|show(?: me)?) all(?: the| my)? <<events>> <<day>>'
      - '(?:what am i supposed to do|am i doing anything|what is up(?: for)?|anything(?: important| on)?|what happens|is there any <<event>>) <<day>>'
      - '(?:what are|tell me|list(?: of)?|show(?: me)?|read(?: me)?) (?:the )?<<events>> (?:of )?(?P<day>(?:for )?(?:to(?:day|morrow)|(?:this|next|the) (?:week|month)))'
      - 'what is (?:coming up|happening) (?P<day>to(?:day|morrow)|(?:this|next) week)'
      - 'is <<calendar>> (?:empty|free|clear|full) <<day>>'
      - '(?:summarize|summarise|(?:run|go) through) (?P<day>my week)'
      - 'remind me what i have(?: on)? <<day>>'
      - 'what was i supposed to do <<day>>|is there something on (?P<day_>.+)'
  - call: calendar.agenda
    args: { day: next 7 days }
    patterns: ['what is coming up|is anything (?:scheduled|planned)|(?:show|list)(?: me)?(?: all)? events']
  - call: calendar.search
    patterns: ['search <<calendar>> for (?:the |my )?(?P<title>.+)']
  - call: calendar.until
    args: { which: next }
    patterns: ['how (?:long|much time)(?: is it| do i have)? (?:until|till|before) my next <<event>>']
  - call: calendar.next
    patterns: ['what is next(?: for me| today)?|where do i (?:need|have) to be next']
  - call: calendar.details
    patterns: ['(?:tell me (?:more )?about|what is|(?:give me |show me )?(?:the |more )?(?:details|information|info) (?:of|on|about|for)) (?:this|that|the) event(?: about)?|event details']
  - call: calendar.search
    refine: with_the_event
    patterns: ['is (?P<event>.+?)(?P<surely> (?:on|in) <<calendar>>)', 'do i have an? (?P<event><<event>> with .+)', 'how long is (?P<event>(?:my|the) .*<<event>>.*)', 'is (?P<event>my (?:\w+ )?<<event>>) (?:still )?(?:on )?(?P<after>\w+day|tomorrow)(?: at <<o_clock>>)?', 'did you (?:add|put) (?P<event>.+?)(?P<surely> <<on_the_calendar>>)']
  - call: calendar.free
    patterns: ['(?:am i busy|do i have (?:anything|any <<events>>|an? <<event>>)(?: scheduled| planned)?) (?P<at>.+)']
  - call: calendar.agenda
    refine: ahead_or_next
    gist:
      cue: 'calendar|schedule|scheduled|agenda|diary|planner|engagements|(?<=i )have (?:going on|coming up|anything|something|anywhere)|(?<=my )day(?= (?:open|free|for|look|like))|meetings?|appointments?|events?|plans|planned|busy|booked'
      takes_days: true
      values: ['<<some_hours>>', '\b(?:with|(?<=i )meeting) (?P<person>(?:(?!(?:on|in|at|for)\b)[^ |]+ ?){1,2})', '(?<![^ ])(?P<title>[^ |]+)(?= <<event>>\b)']
      words: >-
        upcoming coming next first last am when time happening listed lined list open view looking looks something
        anywhere pending left remaining important other more today's rest due slated future saved entries items things
        go over through run down supposed attend day where who anyone anybody active added set marked noted open free
        clear back start starts begin place location held attending going still back summary 2 3 5 few
      unless: '^(?:schedule|plan|i (?:have|need|want|got) an?|meeting|new|event|appointment|calendar event)(?!$)|^(?!.*\b(?:my|i|calendar|schedule|up ?coming|coming up|next|pending|left|remaining)\b).*\b(?:events?|plans|planned|busy|booked|scheduled)|to schedule|you schedule|near|around|an? (?:meeting|appointment|event) (?:for|with)|make|create|move|change|^clear|erase|wipe|room|maintenance|tv|games?|area|city|community|schedule (?:for|of) (?:the )?(?!day|week|month|rest|next|to|\w+day|morning|afternoon|evening|this|march|april|may|june|july|\w+ber|\w+uary|august|\d)\w+|pay|bill|off|take|mark|note|save|enter|rid|reset|alarms?|empty|drop|get out|local|town'
      spare: 1
  - call: calendar.update
    after: '<<a_calendar_call>>'
    points: true
    patterns: ['<<sorry>>(?:invite|add) (?P<guests>[a-z]+(?: [a-z]+)?) to <<it>><<too>>']
