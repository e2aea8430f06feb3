# Notes, and dictation. A note keeps the words as they were said.
precedence: 130
terms:
  note_please: '(?:(?:please|ok|okay|hey|can you|could you)\W+)*'
reflexes:
  - call: note.create
    tried: first
    written:
      - '<<note_please>>(?:(?:take|make|write|add|create) a (?:new |quick )?note|new note|note to self|(?:jot|note) down)(?:\s*[:,.]\s+|\s+(?:that|saying)\s+|(?<=down)\s+)(?P<text>\S.*)'
  - call: note.append
    tried: first
    written:
      - '<<note_please>>add to (?:my |the )?(?P<title>[^:,]+?) note\s*(?:[:,]|that)\s+(?P<text>\S.*)'
  - call: note.create
    refine: begin_dictation
    patterns:
      - '(?:(?:take|make|dictate|start) a (?:new )?note|(?:start|begin|take) (?:a )?dictation|start dictating)(?: (?:called|named|titled) (?P<title>.+))?'
  - call: note.search
    refine: with_the_query
    patterns:
      - '(?:search|look in) (?:my |the )?notes for (?P<query>.+)'
      - '(?:find|show|show me|do i have) (?:my |any |the )?notes (?:about|on) (?P<query>.+)'
      - '(?:list|show|show me|what are) my notes'
  - call: note.read
    refine: with_the_query
    patterns:
      - 'read (?:me )?(?:my |the )?(?:(?:last|latest) note|note (?:called|about) (?P<query_>.+)|(?P<query>.+) note)'
  - call: note.append
    tried: while_dictating
    refine: end_dictation
    patterns:
      - '(?:no )?(?:that is (?:all|it)|(?:stop|end|finish)(?: the| of)? (?:dictation|dictating|note)|(?:i''m |i am )?(?:done|finished)|nothing(?: else)?|no|nope)'
  - call: note.append
    tried: while_dictating
    refine: take_down
    written:
      - '.*'
