# Contacts.
precedence: 160
terms:
  whose: '(?:my (?:friend |colleague )?)?(?P<name>(?!contacts?\b|(?:his|her|their|him|them|s?he|they)\b|your\b|the\b|our\b|it\b|that\b|this\b|an?\b|my\b)[^\d ]+(?: [^\d ]+){0,2}?)'
  look_up: '(?:what is|which is|give me|tell me|find(?: me)?|look up|get(?: me)?|show(?: me)?|open|pull up|check|search(?: for)?|read(?: me)?|do i have|do you (?:have|know)|i need|know|can i (?:have|get))'
  in_contacts: '(?: (?:in|from) (?:my |the )?(?:contacts?(?: list)?|address book|list))?'
reflexes:
  - call: contact.search
    after: 'contact\.search'
    refine: like_the_last
    patterns:
      - '<<what_about>>(?:(?:<<look_up>>|when is) )?(?:his|her|their) (?:(?:phone |mobile )?number|e ?mail(?: address)?|(?:home )?address|birthday)'
      - '<<what_about>>(?P<name>[a-z]+(?: [a-z]+)?)''s?'
  - call: contact.search
    args: { detail: phone }
    patterns:
      - '<<look_up>> <<whose>>''s? (?:(?:phone |mobile |cell |cell phone |telephone |contact |office |work |home )?number|cell|mobile|landline|phone)<<in_contacts>>'
      - 'how many (?:phone )?numbers do i have for <<whose>>'
      - '(?:<<look_up>> )?(?:the )?(?:phone number|landline|mobile) (?:for|of) <<whose>>'
      - '<<look_up>> (?:the |a )?(?:phone|mobile|cell|telephone|contact) number (?:for|of) <<whose>><<in_contacts>>'
  - call: contact.search
    args: { detail: email }
    patterns:
      - '<<look_up>> <<whose>>''s? e ?mail(?: address| id)?<<in_contacts>>'
      - '<<whose>>''s e ?mail address'
      - 'what e ?mail(?: address)? do i have for <<whose>>'
      - '<<look_up>> the (?:e ?mail address|mail id) (?:for|of) (?:the )?<<whose>>'
      - '<<look_up>> (?:the |an )?(?:new )?(?:e ?mail (?:address|id) (?:for|of)|e ?mail (?:for|of)) <<whose>><<in_contacts>>'
  - call: contact.search
    args: { detail: address }
    patterns:
      - '<<look_up>> <<whose>>''s? (?:home |street |postal )?address<<in_contacts>>'
      - '<<look_up>> the (?:home )?address for <<whose>><<in_contacts>>'
      - '<<look_up>> the (?:home )?address of my (?P<name>[a-z]+)'
  - call: contact.search
    args: { detail: address }
    if_known: true
    patterns: ['where does <<whose>> live', '<<look_up>> the address of <<whose>>']
  - call: contact.search
    args: { detail: birthday }
    if_known: true
    patterns: ['(?:when is|what day is|<<look_up>>) <<whose>>''s? birthday']
  - call: contact.search
    patterns:
      - '(?:<<look_up>>|is(?: there)?) (?:(?:a|the) contact (?:named|called|for) |(?:the )?(?:contact )?(?:details|info|information) (?:of|for|on|about) )?<<whose>> (?:in|from) my (?:contacts?(?: list)?|address book)'
      - '(?:<<look_up>>|is there) (?:(?:a|the) )?contact (?:named|called|(?:details|info|information|card) (?:of|for|on)) <<whose>><<in_contacts>>'
      - '<<look_up>> <<whose>>''s? contact(?: details| info| information| card)?'
      - '(?:<<show>>|open|who is in) (?:all )?my (?:contacts|contact list|address book)'
      - 'how many contacts do i have|open contacts'
      - '(?:find|look up|show(?: me)?|search(?: for)?) (?:the )?contact <<whose>>|search (?:my |the )?(?:contacts|phone book|address book) for (?P<name_>[a-z ]+)'
      - '(?:show (?:me )?(?:all )?|how many )contacts (?:named|called) <<whose>>(?: do i have)?'
      - '(?:<<look_up>> )?(?:the )?contact (?:details|info|informations?) (?:of|for) (?:the )?<<whose>>'
      - '(?:<<look_up>>|tell me about)(?: the details (?:of|for))? <<whose>> (?:in|from) (?:my )?contacts'
      - '<<look_up>> <<whose>>''s (?:phone )?number and e ?mail(?: address)?'
  - call: contact.search
    if_known: true
    patterns: ['<<look_up>> <<whose>>''s (?:details|info|information)', 'how (?:do|can) i (?:contact|reach) <<whose>>']
  - call: contact.search
    refine: with_the_detail
    gist:
      cue: 'contacts?(?: list)?|address book|phone book|(?:phone|mobile|cell|telephone|contact) (?:number|no)s?|landline|e ?mail (?:address(?:es)?|id)|mail id|(?:home|postal|street|mailing) address'
      values:
        - '(?<![^ ])(?P<name>(?:[a-z]+ )?[a-z]+)(?=''s\b)'
        - '\b(?:for|of|on|about|named|called|does|is|have|find|up|search) (?P<name>(?:(?!(?:in|from|on|contacts?|phone|mobile|cell|e ?mail|address|number|details|have|and)\b)[a-z]+ ?){1,4})'
      words: saved stored listed number numbers email emails address detail name search where live and work office new person recorded someone anyone 's
      unless: '^(?!.*\b(?:for|of|on|about|named|called|does|is|have|find|up|search|\w+''s)\b)|^contact|e ?mails? from|your|his|her|their|update|edit|change|save|create|mail to|call|lens|customer|support|bank|company'
