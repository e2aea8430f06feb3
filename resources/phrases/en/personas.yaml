# Personas.
precedence: 100
reflexes:
  - call: persona.switch
    refine: as_heard
    patterns:
      - '(?:switch to|use) (?:the |your )?(?P<name>.+) persona'
  - call: persona.switch
    args: { name: '' }
    patterns:
      - '(?:turn|switch) off (?:the |your )?persona'
  - call: persona.list
    patterns:
      - '(?:list|what are) (?:the |your )?personas'
