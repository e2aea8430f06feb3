# The time and the date.
precedence: 10
terms:
  a_month: '(?:january|february|march|april|may|june|july|august|september|october|november|december)'
reflexes:
  - call: clock.time
    sentences:
      - "[<tell> ]what time (is it|it is)"
      - "[<tell> ][the ][current ]time"
      - "[<tell> ]what the [current ]time is"
    frame:
      cue: 'time\b|hour\b|clock|how late'
      takes: [place, today]
      asks: true
      allows: 'what does(?= the clock)'
      templates:
        - "[<tell> ](what time (is it|it is)|[the ][current |local ]time) (in|for) london"
  - call: clock.date
    sentences:
      - "[<tell> ]what (day|date|day of the week|month|year) (is it|it is|is today|today is)[ today]"
      - "[<tell> ][the ][current |today's |todays ]date[ today]"
      - "[<tell> ]what (the|today's) date is[ today]"
      - "what is (today|the day[ today])"
    frame:
      cue: '^(?!.*\b(?:next|last|past|first|second|third|fourth|fifth)\b).*\b(?:date\b|day\b|today|tomorrow|month|year)'
      takes: [day, place]
      asks: true
      allows: 'and(?= (?:the )?(?:day|month|year|date))'
      templates:
        - "what (day|date) (is it|will it be|was it|is) [in |on ](tomorrow|5 minutes|london)"
        - "<tell> (tomorrow date|the date [in |on ](tomorrow|5 minutes|london))"
  - call: clock.time
    after: 'clock\.time'
    refine: if_a_place
    patterns: ['<<what_about>>(?:in )?(?P<place>.+)']
  - call: clock.date
    after: 'clock\.date'
    refine: with_the_day
    patterns: ['(?:what|how) about (?P<day>.+)|(?P<day_>(?:next |this )?\w+day|tomorrow)']
  - call: clock.date
    refine: with_the_time_too
    patterns: ['(?:(?:what is|tell me|give me) )?(?:the |today''s )?(?:current )?(?:(?:date|day) and (?:the )?time|time and (?:the )?(?:date|day))(?: (?:for )?today| is it)?', 'what (?:(?:date|day) and time|time and (?:date|day)) is it']
  - call: clock.date
    refine: with_the_day
    patterns:
      - '(?:what|which|on what) (?:day|date|weekday)(?: of the week)? (?:is|does|will|was) (?P<day>.+?)(?: (?:fall|land|be))?(?: on)?(?: this year)?'
      - 'what is (?P<day>(?:next |this |last )?\w+day)''s date'
      - 'is (?P<day>.+) (?:a|on a) (?:mon|tues|wednes|thurs|fri|satur|sun)day'
      - '(?:when is) (?P<day>(?:christmas|halloween|new year|valentine|boxing).*?)(?: this year)?'
  - call: clock.time
    gist:
      cue: '(?<!a )(?<!some )(?<!any )time'
      takes_a_place: true
      values: ['\b(?:in|for|at|of) (?P<place>[a-z ]+?)(?= right now| now|$)']
      words: exact present local correct actual here clock moment
      unless: '^(?!.*\b(?:what|tell|give|current|show|check|know|need the)\b)|much|have|get|will|would|was|did|does|do i|to be'
    refine: if_a_place
  - call: clock.date
    gist:
      cue: 'date'
      words: exact present full today today's todays calendar day month year and
      unless: '^(?!.*\b(?:what|tell|give|current|show|check|know|today|today''s)\b)|a date|my|our|will|was|did|does|up to'
  - call: clock.date
    patterns:
      - '(?:tell me|what is) (?:the|today''s) (?:day|year|month)|is today (?:<<a_month>> \w+|the \w+ of <<a_month>>)'
      - 'is (?:today|it) (?:the \w+(?:st|nd|rd|th)|\w+day)(?: or (?:the \w+(?:st|nd|rd|th)|\w+day))?(?<!holiday)(?<!birthday)(?<!payday)(?: today)?'
  - call: clock.time
    patterns: ['is it am or pm|what time is it(?: now)? (?:in my (?:city|town|area)|where i am)', 'is it (?:(?:past|after) (?:noon|midnight|\d\d?(?: ?[ap]m| o''?clock)?)(?: yet)?|(?:noon|midnight|\d\d?(?: ?[ap]m| o''?clock)) yet)']
examples:
  clock.time: |
    what is the time | do you know what time it is | i need the time | tell me what the clock says
    what does the clock say | how late is it | what hour is it | got the time | time check | what is the exact time
    give me the current time | what time have you got | what time do you have | i wonder what time it is
    what time is it at the moment | what time is it currently | could i get the time | may i have the time
    the time right now | check the time | read me the time | what is the present time | what time is it here
    i'd like to know the current time | tell me the time of day | what is the local time | what time is it in Tokyo
    what is the time over in Berlin | tell me the current time in Chicago | time in Lima | do you know the time in Cairo
    what time would it be in Sydney | how late is it in Oslo | what time are they on in Denver
    what time is it right now in the eastern time zone | i need to know the time in Rome | in Madrid what time is it
    what is the local time for Dubai | find out what time it is in Seoul | can i have the time in Nairobi
    look up the time in Lagos | what time is it showing on the clock | what's the correct time
    what time do we have today
  clock.date: |
    what is the date | what day is it | what day are we on | i need today's date | give me the full date
    what date is it today | do you know what day it is | what day of the month is it | what day of the week is it today
    i need to know the date | what's the month and the day | what year are we in | what month are we in
    what is the current day | tell me what today is | today is what day | let me know today's date | check the date
    remind me what day it is | what is the date tomorrow | what day will it be tomorrow | tomorrow's date
    what will the date be in 3 days | what is tomorrow | what day is it in two weeks
    which date will it be 10 days from now | what was the date yesterday | what day was yesterday
    what date is next friday | what day of the week is march 3 | what day does june 9 fall on | tell me tomorrow's date
    in 4 days what will the date be | what date is it going to be tomorrow | what will be the date a week from today
    what day is it in Auckland | what is the date in Tokyo | i'd like to know what date it is
    could i get the date for today | what would the date be 6 days from now | what is the calendar date
    give me information on today's date
