# The weather.
precedence: 200
terms:
  a_town: '\b(?:in|for|at|near|around) (?!(?:my|our|an?|layers) )(?P<place>(?:(?!(?:in|for|at|on|layers|weather|forecast|is|will|be|and|or|to|this|like)\b)[^ |]+ ?){1,4})'
  an_hour: '\b(?:at|around|by) (?P<at>noon|midday|midnight|\d\d?(?::\d\d)?(?: ?[ap]m| o''?clock)?)(?= |$)'
  so_many_days: '\b(?P<count>\d+ (?:day|week))s?\b'
  about_weather: >-
    outside outdoors out here area local locally location town where am live conditions condition chance chances
    probability likely expected expect supposed predicted prediction predictions possibility later soon sometime still
    looking looks seem feel feels sky skies good bad nice fine very too really enough high low time times day rest
    should must take carry grab pack wear bring necessary needed and degrees heavy light start end coming come
    whole upcoming future extended detailed full daily weekly overall exact today present moment getting gets
    reading average maximum minimum max min level amount inches instead think go going today's
    stay stop odds might strong drop below hourly outlook overnight headed way over until home still pouring
    t shirt weekend city safe drive leave need want hat than
reflexes:
  - call: weather.forecast
    after: 'weather\.forecast'
    refine: like_the_last
    patterns:
      - '(?:(?:and|what about|how about) )*(?P<rest>.+?)(?: then)?'
  - call: weather.set_place
    refine: with_the_town
    patterns:
      - '(?:set|change) my (?:weather )?(?:place|location|town|city|home town)(?: for the weather)? to (?P<home>.+)'
      - 'use (?P<home>.+) for (?:the|my) weather'
  - call: weather.forecast
    refine: with_subject_and_place
    gist:
      cue: 'weather|forecasts?|(?<=day )outlook'
      takes_days: true
      takes_a_place: true
      values: ['<<an_hour>>', '<<a_town>>', '<<so_many_days>>']
      words: '<<about_weather>> rain snow sunny cold hot warm temperature wind jacket coat umbrella'
      unless: 'news|they|girls?|drinks?|good \w+ for|rates|sales|budget|economic|financial|market|app|channel|wrong|usually|typically|last|yesterday|after|before|celsius|fahrenheit'
      spare: 3
  - call: weather.forecast
    refine: with_subject_and_place
    gist:
      cue: >-
        rain(?:ing|y|fall|coat)?|snow(?:ing|y|fall)?|sleet|(?<!^)hail|thunder|lightning|showers|breezy|(?<=it )freeze|heat ?wave|warmer|colder|hotter|cooler|warmest|coldest|(?<=the )(?:high|low)(?= (?:to\w+|for|in|on|and|temp\w*)\b|$)|(?<=i )wear|(?<=is it )outside|(?<=doing )outside|(?<=a )nice(?= (?:day|weekend))|(?<=i )get wet|(?<=it )(?:bright|dark)(?= out)|(?<=a )good day(?= to go out)|clear up|drizzl\w+|umbrella|brolly|sunny|sunshine|cloudy|overcast|clouds|foggy|fog|windy|wind(?: speed)?|(?:thunder)?storms?|stormy|humid(?:ity)?|muggy|precipitation|temp|temperatures?|hot|cold|warm|chilly|freezing|frost|jacket|coat|sweater|jumper|gloves|scarf|shorts|layers|boots|sunscreen|sunglasses|sun ?(?:rise|set)|sun (?:rises?|sets?|come up|go down|be out|shining)|dawn|dusk|gets? dark|like out(?:side)?|sun come out|nice out(?:side)?|many degrees|climate(?! of)|high and low|rained|raincoat|sandals|flip flops|sunblock|shovel|icy|(?<=it be )(?:nice|clear|dry|wet)|(?<=to be )(?:nice|clear|dry|wet)
      takes_days: true
      takes_a_place: true
      values: ['<<an_hour>>', '<<a_town>>']
      words: '<<about_weather>> when dress wearing winter work able accumulation'
      unless: '^(?:hail|at what|i am|i feel|i got|i was|it is|this is|that is|too|so|get|give|find|show|bring|want|need|i want|i need|i''d like|what a|look|read)(?! (?:to know|(?:me )?the))|what is an?|you|was|moon|mars|earth|core|melts?|boils?|oil|road|last|yesterday|usually|average|after|before|celsius|fahrenheit|oven|ac|thermostat|meat|chicken|water|food|coffee|tea|drinks?|body|where|colou?r|size|song|dogs?|sauce|make|take to|(?:hot|cold|warm) (?!it|is|will|out|in|to|for|or|this|on|here|enough|right|now)\w+'
      spare: 1
