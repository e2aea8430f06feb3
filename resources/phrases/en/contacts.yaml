# Contacts.
precedence: 160
terms:
  who: '(?P<name>(?!my\b|your\b|the\b|our\b|it\b|that\b)[^\d ]+(?: [^\d ]+){0,2}?)'
  look_up: '(?:what is|give me|tell me|find|look up)'
reflexes:
  - call: contact.search
    args: { detail: phone }
    patterns:
      - '<<look_up>> <<who>>''s? (?:phone |mobile |cell |telephone )?number'
  - call: contact.search
    args: { detail: email }
    patterns:
      - '<<look_up>> <<who>>''s? e ?mail(?: address)?'
  - call: contact.search
    args: { detail: address }
    patterns:
      - '<<look_up>> <<who>>''s? address'
  - call: contact.search
    patterns:
      - '(?:find|look up) <<who>> in my (?:contacts|address book)'
      - '<<show>> my contacts'
