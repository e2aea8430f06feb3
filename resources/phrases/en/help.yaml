# What Warden can do.
precedence: 80
reflexes:
  - call: more.abilities
    patterns:
      - '(?:tell me )?what (?:all |else |(?:kinds? of |sorts? of )?things )?(?:can you|you can|are you able to) (?:do|help(?: me)? with)(?: for me)?(?: here)?'
      - 'what are your (?:abilities|capabilities)'
