# The computer itself.
precedence: 105
terms:
  computer: '(?:the|my|this) (?:computer|laptop|pc|machine|system)'
  a_switch: '(?:the |my )?(?P<switch>wi ?fi|wireless|blue ?tooth|do not disturb|dnd|notifications|(?:dark|light) (?:mode|theme))(?: mode)?'
  brightness: '(?:the |my )?(?:screen |display )?brightness'
  the_screen: '(?:the|my) (?:screen|display)'
  by_so_much: '(?: a (?:little )?bit| a little| by (?P<percent>\d+)(?: percent)?)?'
  do_i_have: '(?: (?:do i have|have i got|is there|is|does <<computer>> have))?(?: (?:left|free|available|remaining|in use|used))?(?: on <<computer>>)?'
reflexes:
  - call: system.lock
    patterns: ['lock (?:<<computer>>|(?:the |my )?(?:screen|desktop|session)|computer)']
  - call: system.suspend
    patterns: ['suspend(?: <<computer>>)?', '(?:put|send) <<computer>> to sleep']
  - call: system.shut_down
    patterns: ['(?:shut ?down|power (?:off|down))(?: <<computer>>)?', '(?:turn|switch) off <<computer>>', '(?:shut|turn|switch|power) <<computer>> (?:off|down)']
  - call: system.restart
    patterns: ['reboot(?: <<computer>>)?', 'restart <<computer>>']
  - call: system.battery
    gist:
      cue: 'battery'
      words: level life left remaining charge charged charging percent percentage doing long last full low laptop laptop's computer power
      unless: 'what is an?'
  - call: system.disk
    patterns:
      - '(?:how much|<<show>>)(?: the| my)?(?: free)? (?:(?:disk|drive|storage) space|storage|space(?=.* (?:free|left|disk|drive)))<<do_i_have>>(?: on (?:the|my) (?:hard )?(?:disk|drive))?'
      - 'how full is (?:the|my) (?:hard )?(?:disk|drive)'
  - call: system.memory
    patterns:
      - '(?:how much|check)(?: the| my)?(?: free)? (?:ram|memory(?=.* (?:free|left|available|use|used)$)|memory usage)<<do_i_have>>'
      - 'how much free memory<<do_i_have>>'
      - 'how much (?:ram|memory) am i using'
  - call: system.brightness
    patterns: ['what is <<brightness>>(?: at| set to)?', 'how bright is <<the_screen>>']
  - call: system.set_brightness
    refine: with_the_percentage
    patterns:
      - '(?:(?:set|put|turn|change|dim|make) )?(?:<<brightness>>|<<the_screen>>)(?: up| down)? (?:to |at )?(?P<percent>\d+)(?: percent)?'
  - call: system.set_brightness
    args: { percent: 100 }
    patterns: ['(?:full|max|maximum) brightness', '(?:set|turn) <<brightness>> (?:up )?to (?:full|max|maximum)']
  - call: system.brighter
    refine: with_the_percentage
    patterns:
      - '(?:(?:turn up|increase|raise) <<brightness>>|(?:turn )?<<brightness>> up|brighten <<the_screen>>|make <<the_screen>> (?:a bit )?brighter|<<the_screen>> is too (?:dark|dim))<<by_so_much>>'
  - call: system.dimmer
    refine: with_the_percentage
    patterns:
      - '(?:(?:turn down|decrease|lower|reduce) <<brightness>>|(?:turn )?<<brightness>> down|dim <<the_screen>>|make <<the_screen>> (?:a bit )?(?:darker|dimmer)|<<the_screen>> is too bright)<<by_so_much>>'
  - call: system.turn_on
    refine: with_the_switch
    patterns:
      - '(?:(?:turn|switch|put) on|enable|activate|switch to|use|go into) <<a_switch>>'
      - '(?:(?:turn|switch|put) )?<<a_switch>> (?:back )?on'
      - '(?P<switch>do not disturb|(?:dark|light) mode)'
  - call: system.turn_off
    refine: with_the_switch
    patterns:
      - '(?:(?:turn|switch|shut) off|disable|deactivate|leave|mute|silence) <<a_switch>>'
      - '(?:(?:turn|switch|shut) )?<<a_switch>> (?:back )?off'
  - call: system.check
    refine: with_the_switch
    patterns:
      - '(?:is|are) <<a_switch>> (?:on|off|enabled|connected|working|turned on)'
      - '(?:am i (?:connected to|on)|check) <<a_switch>>'
      - '(?:what|which) (?P<switch>wi ?fi)(?: network)? am i (?:on|connected to|using)'
