# Mail.
precedence: 150
terms:
  mail: '(?:e ?mails?|mails?)'
  sender: '(?P<sender>[^ ]+(?: [^ ]+){0,2}?)'
reflexes:
  - call: email.unread
    refine: with_sender_and_day
    patterns:
      - '(?:(?:do i have|have i got|is there|are there|did i get) )?(?:any )?(?:new|unread) <<mail>>(?: from <<sender>>)?<<maybe_day>>'
      - '(?:(?:do i have|have i got|is there|are there) (?:any )?|any )<<mail>>'
      - 'check (?:my |the |for )?(?:new )?(?:<<mail>>|inbox)'
      - '<<show>> my (?:new|unread) <<mail>>'
      - 'how many (?:new|unread) <<mail>>(?: do i have)?'
  - call: email.search
    refine: with_sender_and_day
    patterns:
      - '(?:(?:do i have|have i got|is there|are there|did i get|check|find|show|show me) (?:any |an |my |the )?|any )<<mail>> from <<sender>><<maybe_day>>'
      - '(?:(?:find|show|show me|do i have|any) (?:any |my |the )?<<mail>> about|search my <<mail>> for) (?P<query>.+)'
  - call: email.read
    args: { folder: inbox }
    patterns:
      - 'read (?:me )?(?:my|the) (?:last|latest|newest|most recent) <<mail>>'
  - call: email.read
    refine: with_sender_and_day
    patterns:
      - 'read (?:me )?(?:my|the) (?:last |latest |newest )?<<mail>> from <<sender>>'
      - 'read (?:me )?(?:that|this|the) e ?mail'
  - call: email.archive
    patterns:
      - 'archive (?:that|this|the) (?:e ?mail|mail|message)'
