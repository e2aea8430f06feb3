# Taking the last change back.
precedence: 20
reflexes:
  - call: undo.last
    sentences:
      - "(undo|revert)[ (that|this|it|what you [just ]did)]"
      - "(undo|revert|reverse) (the|your|that) last (action|change|thing[ you did]|step|1)"
      - "take that back"
