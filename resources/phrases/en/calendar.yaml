# The calendar.
precedence: 140
terms:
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
      - '(?:add|put) (?P<before>.+?) (?:to|on|in) (?:my|the) (?:calendar|diary)(?: (?P<after>.+))?'
      - '(?:schedule|book|set up) (?:an? )?(?P<whole><<event>> with .+)'
