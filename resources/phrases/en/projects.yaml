# Projects, and the time spent on them.
precedence: 170
terms:
  the_project: '(?:the |my )?(?:project (?P<project>.+?)|(?P<project_>.+?) project)'
  project: '(?:the |my )?(?P<project>.+?)'
reflexes:
  - call: project.list
    patterns:
      - '<<show>> my projects'
      - 'what projects do i have'
  - call: project.status
    patterns:
      - '(?:what is the )?status of <<the_project>>'
      - 'how is <<the_project>>(?: going| doing)?'
  - call: project.create
    patterns:
      - '(?:create|start|add) a (?:new )?project (?:called|named) (?P<project>.+)'
  - call: project.start
    patterns:
      - '(?:start tracking (?:my )?time (?:on|for)|start the clock on|clock in (?:on|to)) <<project>>'
  - call: project.stop
    patterns:
      - 'stop (?:tracking(?: my)?(?: time)?|time tracking)'
      - 'clock out'
  - call: project.log
    patterns:
      - 'log (?P<amount><<duration>>) (?:on|to) <<project>>(?: (?P<day>today|yesterday))?'
