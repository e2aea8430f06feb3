# What the nouns' files in this folder share. docs/developing.md explains the keys of all of them.
# All their examples were written and labelled by a language model.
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
  at: When?
  time: For what time?
lists:
  seconds:
    values: [xduration]
  name:
    wildcard: true
expansion_rules:
  the: "(the|my|this|that)"
  tell: "(tell me|give me|say|do you know|do you have|have you got|know|what is)"
  start: "(set|start|create|make|begin|run|put on|set up|add|give me|i need|i want)"
  a: "(a|an|the|my|another|a new|a second|me a)"
  cancel: "(cancel|stop|delete|remove|clear|end|kill|turn off|get rid of)"
  music: "[<the>] (music|song|track|video|playback|player|podcast|movie|media)"
  moment: "(7|7 am|5 minutes|today|tomorrow)"
terms:
  a_reason: >-
    (?:wrong (?:list|day|time|1)|my (?:mistake|bad)|i(?:'ve| have)? changed my mind|forget (?:it|that)|that is (?:wrong|not right|too (?:early|late|long|short|soon))|(?:i|we) (?:can't|cannot|won't) (?:make it|go)|(?:i|we) don't need (?:it|that|them)(?: any ?more)?|(?:i|we)(?:'ve| have)? (?:already )?(?:done|did|got|have|bought) (?:it|that|some|them)(?: already)?)(?: so)?
  not_needed: '<<sorry>>(?:i|we) (?:don''t|do not|won''t|no longer) (?:need|want) <<it>>(?: any ?more| after all)?'
  other_time: '(?:<<i_meant>>|<<sorry>>(?:it is|that is|do (?:it|that))) (?P<change>.+)|<<sorry>>(?P<change_>not .+|.+ not .+|.+ (?:instead|later|earlier))'
  sorry: '(?:(?:<<a_reason>>|no|nope|oh|oops|whoops|hmm|well|ah|actually|sorry|wait|hang on|hold on|on second thoughts?|you know what|scratch that|never ?mind|in fact|yes|yeah|right|good|great|thanks|and|also|then|now|ok|okay|can you|could you|can we|please|let''s|just|better) )*'
  i_meant: '(?:<<sorry>>(?:i meant?|i said|that should (?:be|have been)|it should be|it is|not .+? but)|<<sorry>>(?:no|nope|oops|whoops|actually|sorry|wait|on second thoughts?)(?: not \d\S*)?)'
  it: '(?:th(?:at|is) 1(?= (?:to|back|forward|off|up|too|as|instead|from|by|an?|half|for|\d\S*)\b|$)|(?P<which____>the (?:first|last) [23]|(?:them |those )(?:both|all)|(?:both|all) of (?:them|those)|both|them|those)|it|that|this|the (?P<which>.+?) 1|(?P<which_>(?:the )?(?:first|second|third|fourth|last)|(?:number|item) \d+))'
  remove: '(?:cancel|delete|remove|scrap|drop|kill|clear|erase|get rid of|ditch|lose|call off|trash|discard|wipe(?: out)?|unschedule|throw (?:away|out))'
  too: '(?: (?:too|as well|instead|again|then|after all))?'
  move: '(?P<verb>make|move|change|push|put|shift|bump|set|switch|bring|pull|delay|postpone|reschedule|reset)'
  what_about: '(?:(?:and|what about|how about|what is on|anything(?: on)?) )*'
  own_noun: '(?:timers?|alarms?|wake me|remind(?:ers?)?|list|calendar|agenda|diary|schedule|weather|forecast|volume|music|news|e-? ?mails?|mail|inbox|stopwatch|what time|undo|mute|pause|louder|quieter|lights|brightness)'
  not_a_question: '\b(?:remind(?! me (?:what|of my))|(?<!i )(?<!is )(?<!are )(?<!have )(?<!alarm )(?<!alarms )(?<!been )(?<!reminders )set|add|(?<!i )put|send|post|tweet|text|translate|spell|define|definition|meaning|means?|say|timer|book|order|buy|notify|alert|warn|whenever|as soon as|when (?:i|it|there)|every|and then|why|how (?:do|can|would) (?:i|you)|how to|fake|explain|not|no|never|stop|cancel|delete|remove|be (?:deleted|removed|cancell?ed|archived|moved|forwarded)|rid|bin|trash|except|without)\b|n''t\b'
  small_words: >-
    a an the is are was be been being will would do does did can could may have has had got get i me my we us our you
    it it's its there there's this that what what's whats how which any anything some of to in on at for with about
    from up out or if whether tell give show let know see find look check read hear want need like i'd please just now
    right currently current latest going gonna all so much many kind sort quick quickly again bring pull display
    info information details report update updates status around near by available go ahead wonder wondering confirm describe list
  show: '(?:show|show me|tell me|read|read me|list|check|give me|what is|what are)'
  day: '(?P<day>.+)'
  maybe_day: '(?: (?P<day>.+))?'
examples:
  other: |
    what time does the bank close | what time is the game | what time is sunset | what time is my meeting
    what time should i leave | what time does it start | what time zone am i in | what time zone is Denver in
    what is the time difference to Tokyo | which time zone do they use in Lima | what time is my flight
    what time is dinner | what time will it arrive | what is the best time to go | how much time do i have off
    how much time does it take | what time do you open | how much time will it take to get there | what is the wait time
    what is the cooking time | how long do i cook it | what is the travel time to Rome
    when was the last time i did that | is it time to go | time flies | i had a good time
    how much vacation time have i used | i need time off | what time is it due | tell me the time of my appointment
    what time did i get there | how many hours are in a day | what is the flight time to Oslo
    what day is my appointment | what date is the bill due | what day do i get paid | what is the due date
    what is the expiry date | what day is christmas | what year did the war end | what month is best to visit
    what date does it expire | what is the date of the meeting | which day am i off | what is on for today
    what is happening today | what is the weather today | what will the weather be tomorrow | how is your day
    how are you today | what do i have tomorrow | what is on my calendar today | am i free tomorrow
    do i have meetings today | what is my schedule for friday | what is planned for march 3 | what is the news today
    is today a holiday | will it rain tomorrow | what should i eat today | what is the special today | have a nice day
    good day to you | how many days until my birthday | how many days off do i have | what is the word of the day
    tell me a fact of the day | what did i do today | how was my day | what did i spend this month
    what did i earn this year | how hot is it today | how is the traffic today | what is the rate today
    what is it like in Paris today | what is the weather in Rome | what is there to do in Tokyo | how is it in Berlin
    what is the temperature in Cairo | what do they speak in Lima | is it safe in Lagos | tell me about today
    what is tomorrow going to be like | what is due tomorrow | what year were you made | what is my pay day
    find me a date | what is the date of my last payment | give me the date of my next day off
    what is the next day i have free | tell me what i have on tomorrow | see you tomorrow | what is a timer
    how do timers work | is the timer accurate | i bought a timer | my oven timer is broken | write a timer in python
    buy an egg timer | reset the timer | restart the timer | make the timer longer
    the timer is too short | i set a timer earlier | i love this timer | rename the timer
    tell me a story for 5 minutes | tell me what happens in 5 minutes | i will be there in 5 minutes
    book a table in 30 minutes | call me a taxi in 10 minutes | tell them i am 5 minutes late
    let them know i will arrive in 20 minutes | i need time off for 3 days | tell me the weather in 2 days | time my run
    start a stopwatch | notify my bank i am away for 2 weeks | alert the bank | tell me a recipe that takes 20 minutes
    let me know the forecast for 5 days | turn on the house alarm | arm the alarm | my car alarm is going off
    the fire alarm is beeping | is the smoke alarm working | set the security alarm | false alarm | change my alarm to 7
    move my alarm to 8 | make my alarm louder | change the alarm sound | my alarm is broken | i slept through my alarm
    i hate my alarm | reschedule the alarm | wake the computer | wake up | are you awake | i woke up at 6
    i get up at 7 every day | i was awake at 3 | what time do people wake up | get up | i wake up tired
    push my alarm back | remind me what your name is | remind me who you are | that reminds me of home
    you remind me of someone | remember my name | remember me | remember that i like tea | do you remember me
    i remember that | i can remember it | remember where i parked | remember this | what do you remember about me
    i forgot my password | i forget my pin | forget about it | forget what i said | i always forget
    change the reminder to 5 | move my reminder | thanks for the reminder | do you remember what we talked about
    remember that my car is blue | what do you remember | i keep forgetting things | help me remember my pin
    send them a reminder | tell me how to get home | tell me a joke to tell | tell me the way to the station
    tell me at what heat to bake it | tell me tomorrow what to wear | make a list of ideas | list the planets
    give me a list of recipes | what is on the menu | list my files | list my transactions | sort my list
    share my list | print my list | email my shopping list to me | order everything on my shopping list
    buy everything on my list | order my shopping list | place an order for my shopping list
    purchase the items on my shopping list | get everything on my shopping list delivered | send my to do list to work
    rename my list | how much will my shopping list cost | i want to order all the things on my list
    go ahead and buy my shopping list | put in an order for everything on my list | make a shopping list for a curry
    add this song to my playlist | put this track on my playlist | add a meeting to my calendar
    remove lunch from my calendar | add 5 to 7 | put it on my card | clear my calendar | clear the screen
    delete my account | empty the trash | erase my settings | reset everything | take a picture | remove the event
    wipe the disk | what do i need to do to apply | what do i have to do to get a visa
    what do i need to buy for a cake | what do i need to get there | do i have to do that | i need to get gas
    i have to do my taxes | i need to buy a car | do i need to get shots | what do i need to get a loan
    i need to get home | delete it | remove that | turn up the heat | turn down the lights | turn the thermostat down
    raise the temperature to 70 | lower the blinds | set the oven to 350 | set the temperature to 20 | increase my limit
    raise my credit limit to 900 | lower my bill | reduce the brightness | turn the fan up
    dim the lights to 30 percent | set the brightness to 50 | speak slower | talk faster | slow down | speed up
    speak more slowly | slow your speech down | speed up your voice | increase your speed | decrease your talking speed
    talk in a whisper | change your voice | speak in another accent | switch to a male voice | change your language
    change your name | what is up | hurry up | shut down | scroll down | look it up | sit down | calm down | give up
    set it up | pick me up | call me at 7 | fill up the car | write it down | back up my files
    what is the volume of a sphere | how loud is a jet | the volume of sales is up | convert 5 cups | what is 7 times 8
    roll a 6 sided die | give me 7 | book for 4 | pick 3 | number 7 | send 50 dollars | transfer 20 to savings
    make it for 2 | i am 30 | set it to 5 | change it to 8 | table for 6 | go to page 9 | level 3 | reserve for 7
    set my pin to 12 | turn off the lights | turn on the tv | switch off the computer | turn it off | turn it on
    silence my phone | mute that person | turn off notifications | play some jazz | play my workout playlist
    play a song by a new band | put on some rock music | play the radio | i want to hear a song | sing me a song
    play a game | play the song about rain | find me a song | recommend a song | write a song | play that album
    shuffle my music | repeat this song | start my playlist | play a podcast | i like this song | i love this track
    save this song | rate this song | buy this song | what is your favourite song | what music do you like
    who is the best singer | what is the most popular song | who wrote that book | who is this | what is this
    what is that | what is your name | who is playing tonight | what is playing at the cinema
    what are the lyrics of this song | when did this song come out | what genre is this song | what is the next song
    are you listening | who is listening | track my order | can you sing | do you like music | what songs do you know
    what is on my playlist | add this to my music | is this song on my playlist | track my package | keep track of that
    what is next | next question | what is my next meeting | skip the meeting | skip my payment | next week
    change my password | change the oil | switch accounts | change the channel | tell me another | another one
    give me another joke | a different one | move on | change the subject | next page | go forward | skip to the end
    fast forward | next step | switch to another language | change to a different voice | change it
    i need another card | show me the previous month | previous page | what was my previous order | next holiday
    stop the car | stop the payment | hold my calls | put a hold on my account | pause my account | hold on
    stop my order | stop that process | halt the transfer | pause my subscription | continue | carry on
    resume the download | write my resume | continue the story | turn the lights back on | stop speaking to me
    stop doing that | stop it right there | hold that thought | good morning | thank you | goodbye | yes | no | maybe
    who are you | what can you do | tell me a joke | how old are you | where am i | what is my balance | call home
    help
