# Taking the last change back.
precedence: 20
reflexes:
  - call: undo.last
    sentences:
      - "(undo|revert)[ (that|this|it|what you [just ]did)]"
      - "(undo|revert|reverse) (the|your|that) last (action|change|thing[ you did]|step|1)"
      - "take that back"
    patterns:
      - '<<sorry>>(?:undo(?: that| it| this)?|put (?:it|that) back(?: (?:how|the way|as|where) it was)?|(?:change|move) (?:it|that) back)'
  - call: undo.last
    after: '(?:todo\.add|timer\.start|alarm\.set|task\.create|calendar\.(?:create|move))'
    patterns: ['<<sorry>>scratch that']
