# The home. A request that doesn't plainly name lights or heating holds only if Home Assistant has such a thing.
precedence: 250
terms:
  thing: '(?P<name>.+?)'
  amount: '(?P<value>\d+(?:\.\d+)?)(?: ?(?:percent|degrees|°))?'
  a_step: '(?: a (?:little )?bit| a little|(?: by)? <<amount>>)?'
  hue: '(?P<colour>(?:dark |light )?(?:blue|green)|red|yellow|orange|purple|pink|white|violet|gold|cyan|magenta|turquoise)'
  a_home_call: 'home\.\w+'
  them: '(?:it|them|that|those)'
reflexes:
  - { call: home.on, after: '<<a_home_call>>', points: true, patterns: ['<<sorry>>(?:turn|switch|put) <<them>> (?:back )?on(?: again)?'] }
  - { call: home.off, after: '<<a_home_call>>', points: true, patterns: ['<<sorry>>(?:turn|switch) <<them>> (?:back )?off(?: again)?'] }
  - { call: home.up, after: '<<a_home_call>>', points: true, patterns: ['turn <<them>> up(?: a bit)?|(?:a bit )?(?:brighter|warmer)'] }
  - { call: home.down, after: '<<a_home_call>>', points: true, patterns: ['turn <<them>> down(?: a bit)?|dim <<them>>|(?:a bit )?(?:dimmer|cooler)'] }
  - call: home.set
    after: 'home\.(?:set|up|down)'
    points: true
    refine: with_the_thing
    patterns: ['<<sorry>>(?:make|set) <<them>>(?: to)? <<amount>>']
  - call: home.on
    tried: last
    refine: with_the_thing
    patterns:
      - '(?:(?:turn|switch|put) on|activate|arm) <<thing>>'
      - '(?:(?:turn|switch|put) )?<<thing>> (?:back )?on(?<!what is on)'
      - '(?:set|start|run) (?P<name>.+ scene|the scene .+|.*(?:vacuum|hoover)(?: cleaner)?)'
  - call: home.off
    tried: last
    refine: with_the_thing
    patterns:
      - '(?:(?:turn|switch|shut) off|turn out|disarm|kill) <<thing>>'
      - '(?:(?:turn|switch|shut) )?<<thing>> (?:off|out)'
  - call: home.set
    tried: last
    refine: with_the_thing
    patterns: ['(?:set|put|turn|dim|change|brighten|lower|raise) <<thing>>(?: up| down)? (?:to|at) <<amount>>']
  - call: home.colour
    tried: last
    refine: with_the_thing
    patterns: ['(?:make|turn|set|change) <<thing>>(?: colou?r)?(?: to)? <<hue>>']
  - call: home.up
    tried: last
    refine: with_the_thing
    patterns: ['(?:brighten|turn up|increase) <<thing>><<a_step>>', '(?:turn|make) <<thing>> (?:up|brighter|warmer)<<a_step>>']
  - call: home.down
    tried: last
    refine: with_the_thing
    patterns: ['(?:dim|turn down|lower|decrease) <<thing>><<a_step>>', '(?:turn|make) <<thing>> (?:down|dimmer|darker|cooler)<<a_step>>']
  - { call: home.lock, tried: last, refine: with_the_thing, patterns: ['lock <<thing>>'] }
  - { call: home.unlock, tried: last, refine: with_the_thing, patterns: ['unlock <<thing>>'] }
  - { call: home.open, tried: last, refine: with_the_thing, patterns: ['(?:open|raise) <<thing>>'] }
  - { call: home.close, tried: last, refine: with_the_thing, patterns: ['(?:close|shut|lower) <<thing>>'] }
  - call: home.status
    refine: with_the_thing
    patterns:
      - '(?:is|are) <<thing>> (?:still )?(?:on|off|open|closed|shut|locked|unlocked|armed)'
      - '(?:check|see|confirm|verify)(?: if| that| whether)? <<thing>> (?:is|are) (?:on|off|open|closed|shut|locked|unlocked)'
      - 'what is <<thing>> set (?:to|at)'
      - 'what is (?P<name>the (?:temperature|humidity) in the .+)'
      - 'did i (?:leave|lock|close|turn off) <<thing>>(?: on| open| unlocked)?'
