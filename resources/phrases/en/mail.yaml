# Mail.
precedence: 150
terms:
  someones: '(?:(?:the|my|that) (?:last |latest )?(?:e ?mail|message) from (?P<sender>(?:the )?[a-z]+(?: [a-z]+)?)|(?P<sender_>[a-z]+(?: [a-z]+)?)''s (?:last |latest )?(?:e ?mail|message))'
  the_one_from: '(?:the 1 from (?P<sender>[a-z]+(?: [a-z]+)??)|(?P<sender_>[a-z]+)''s(?: 1)?)'
  a_mail_call: 'email\.\w+'
  mail_please: '(?:(?:please|ok|okay|hey|and|now|can you|could you)\W+)*'
  a_message: '(?:<<it>>|(?:that|this) (?:e ?mail|message)|the (?P<which__>first|second|third|last) (?:e ?mail|message)|the (?P<which___>1 (?:from|about) .+))'
  saying: '(?:\s*[:,]\s*(?:(?:saying|that|say) )?| (?:and |to )?(?:saying|(?<=and )say|(?<=to )say|tell(?:ing)? (?:him|her|them)|let (?:him|her|them) know)(?: that)?[:,]? | (?:that|with(?: the (?:response|message|words))?) )(?P<body>\S.*)'
  from_whom: '\bfrom (?P<sender>(?:(?!(?:about|in|on|regarding)\b)[^ |]+ ?){1,3})'
  on_what: '\b(?:about|regarding) (?P<query>[^|]+)'
  about_mail: >-
    received receive gotten came come arrived arrive incoming recent recently lately new unread unopened waiting account
    box inbox messages message open list refresh scan search who whom subjects subject senders activity since last
    most yet still 2 3 4 5 10 few go through anyone anybody someone sent me missed fresh pending view access and today's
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
  - call: email.read
    args: { which: next }
    patterns: ['<<sorry>>read(?: me)? the next (?:<<mail>>|message)', 'next (?:e ?mail|message)']
  - call: email.read
    args: { which: next }
    after: 'email\.(?:unread|search|read|archive|delete|mark_read|reply)'
    patterns: ['<<sorry>>(?:skip (?:that|it|this)(?: 1)? )?(?:read(?: me)? |what about )?(?:the )?next(?: 1)?', '<<sorry>>(?:read(?: me)? |what about )?the 1 after that']
  - call: email.read
    after: '<<a_mail_call>>'
    points: true
    patterns: ['<<sorry>>(?:read|open)(?: me)? <<a_message>>(?: out| to me| again)?', 'what (?:does <<a_message>>|did (?:he|she|they)) (?:say|write|want)']
  - { call: email.archive, after: '<<a_mail_call>>', points: true, patterns: ['<<sorry>>archive <<a_message>><<too>>'] }
  - { call: email.delete, after: '<<a_mail_call>>', points: true, patterns: ['<<sorry>>(?:delete|trash|bin|get rid of) <<a_message>><<too>>'] }
  - { call: email.mark_read, after: '<<a_mail_call>>', points: true, patterns: ['<<sorry>>mark <<a_message>> (?:as )?read'] }
  - call: email.reply
    after: '<<a_mail_call>>'
    points: true
    refine: with_the_words
    written:
      - '<<mail_please>>(?:reply|respond|answer|write back)(?: to)?(?: (?:it|that|this|him|her|them)(?= (?:that|saying|and|with)\b|[:,]))?<<saying>>'
      - '<<mail_please>>tell (?:him|her|them)(?: that)? (?P<body>\S.*)'
  - call: email.reply
    refine: with_the_words
    written:
      - '<<mail_please>>(?:reply|respond|write back) to (?P<sender>(?!(?:it|that|this|him|her|them|all|everyone)\b)(?:the |my )?\w+(?: (?-i:[A-Z])\w+)?)(?:[''’]s (?:last |latest )?(?:e-?mail|message))?<<saying>>'
  - call: email.send
    after: 'contact\.search'
    refine: to_the_same_person
    written: ['<<mail_please>>(?:e-?mail (?:him|her|them)|send (?:him|her|them) an e-?mail)(?! with )<<saying>>']
  - call: email.archive
    args: { which: all }
    patterns: ['<<sorry>>archive (?:(?:both|all)(?: of)? )?(?:the |my )?(?:(?:e ?mails|messages) from (?P<sender>[a-z]+(?: [a-z]+)?)|(?P<sender_>(?!my|the|all|both|old|new|read|unread|these|those|other|last|first)[a-z]+(?: [a-z]+)?) e ?mails)']
  - call: email.send
    refine: with_the_words
    written:
      - '<<mail_please>>(?:e-?mail|mail|(?:send|write) (?:an? )?(?:e-?mail|mail) to|send(?=.{2,40} an e-?mail)) (?P<to>(?!(?:it|that|this|him|her|them|me|an?|the (?:file|list))\b)(?:the |my )?[\w.@+-]+(?: (?-i:[A-Z])\w+)?)(?: an e-?mail)?(?! with )<<saying>>'
  - call: email.search
    refine: with_sender_and_day
    patterns:
      - '(?:did|has) <<sender>> (?:e ?mail(?:ed)?|mail(?:ed)?|writ(?:e|ten)(?: to)?|sen[dt](?=.*mail)|repl(?:y|ied)(?: to)?)(?: me| back)?(?: (?:an|any) <<mail>>)?(?: yet| recently| lately)?<<maybe_day>>'
  - call: email.search
    refine: with_sender_and_day
    patterns:
      - '(?:(?:see|check|tell me|know) )?(?:what(?! is| are)|if|whether)(?: did| has)? <<sender>> (?:has )?(?:e ?mail(?:ed)?|sent?(?=.*mail)|wr[io]te)(?: me)?(?: (?:an|any) <<mail>>)?(?: about| yet)?<<maybe_day>>'
  - call: email.search
    args: { folder: sent }
    patterns: ['who did i (?:last )?e ?mail(?: recently| last)?<<maybe_day>>', '<<show>> my sent (?:<<mail>>|messages|folder)']
  - call: email.unread
    refine: unread_or_all
    gist:
      cue: 'e ?mails?|mails?|inbox|mailbox|gmail|(?<=who )e ?mailed|(?<=who has )e ?mailed|(?<=anyone )e ?mail(?:ed)?|(?<=who have )e ?mailed|unread|hotmail|(?<=new )messages|(?<=any )messages(?= from)|(?<=check )messages|(?<=a )(?:reply|response)(?= from)|(?<=get )anything(?= from)|(?<=receive )anything(?= from)'
      takes_days: true
      values: ['<<from_whom>>', '<<on_what>>', '\b(?P<lately>(?:last|past) (?:\d+ |few |half )?(?:minute|hour)s?)\b']
      words: '<<about_mail>>'
      unless: '^(?:e ?mail|mail)(?! from| check)|^(?:new|open(?: a)? new|an?) e ?mail(?:$| to)|(?:start|create|make|shoot|dictate)|mail to(?! me)|saying|(?:i|to) (?:e ?mail|mail)|address|mail id|have for|history|invented|his|her|their|text|(?<!a )reply|respond|compose|write|draft|forward|archive|mark|contacts?|what is (?:my|an?|the) e ?mail$'
      spare: 2
  - { call: email.read, patterns: ['<<sorry>>(?:read|open)(?: me)? <<someones>>'] }
  - { call: email.read, after: '<<a_mail_call>>', tried: last, patterns: ['<<sorry>>(?:read|open)(?: me)? <<the_one_from>>'] }
  - { call: email.archive, after: '<<a_mail_call>>', tried: last, patterns: ['<<sorry>>archive <<the_one_from>><<too>>'] }
  - { call: email.delete, after: '<<a_mail_call>>', tried: last, patterns: ['<<sorry>>(?:delete|trash) <<the_one_from>><<too>>'] }
  - { call: email.archive, patterns: ['<<sorry>>archive <<someones>>'] }
  - { call: email.delete, patterns: ['<<sorry>>(?:delete|trash) <<someones>>'] }
  - { call: email.mark_read, patterns: ['<<sorry>>mark <<someones>> (?:as )?read'] }
  - call: email.forward
    after: '<<a_mail_call>>'
    points: true
    patterns: ['<<sorry>>(?:forward|pass) <<a_message>> (?:on )?to (?P<to>[a-z]+(?: [a-z]+)?)']
  - call: email.read
    refine: with_sender_and_day
    patterns: ['what did <<sender>> (?:say|write) in (?:his|her|their|the) (?:last |latest )?<<mail>>', 'what does the (?:last |latest )?<<mail>> from <<sender>> say']
  - call: email.search
    refine: with_sender_and_day
    patterns: ['when did <<sender>> (?:last )?(?:e ?mail me|send (?:me )?(?:his|her|their|the|an)(?: last)? <<mail>>)']
  - call: email.search
    patterns: ['(?:look for|find|search for) (?:the|my) (?P<query>(?!last|latest|new|first)\w+(?: \w+)?) <<mail>>']
