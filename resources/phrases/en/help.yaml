# What Warden can do, and words that need only words back.
precedence: 80
reflexes:
  - call: more.abilities
    patterns:
      - '(?:tell me )?what (?:all |else |(?:kinds? of |sorts? of )?things )?(?:can you|you can|are you able to) (?:do|help(?: me)? with)(?: for me)?(?: here)?'
      - 'what are your (?:abilities|capabilities)'
  - call: more.thanks
    reply: You're welcome.
    patterns:
      - '(?:(?:oh|great|perfect|good|cool|lovely|brilliant|nice|awesome|all right|alright|that is (?:great|perfect|all)|many) )*(?:thanks|thank you|cheers)(?: (?:a lot|so much|very much|a bunch|again|for (?:that|your help|the help)|that is (?:all|it|great)))*'
  - call: more.greet
    reply: Hello. What can I do for you?
    patterns: ['(?:hello|hi|hey)(?: there)?', 'good (?:afternoon|evening)']
  - call: more.agree
    reply: Okay.
    patterns: ['(?:no (?:thanks|that is (?:all|it|fine))|that is (?:all|it|fine)|nothing|(?:oh |actually |no )+never ?mind|never ?mind (?:then|that)|got it|great|perfect)', '(?:(?:no|oh|actually|that is (?:fine|good|right|ok|okay)|never ?mind) )*(?:leave|keep) it(?: (?:as it is|like that|there|then))?']
  - call: more.part
    reply: Goodbye.
    patterns: ['good ?bye|bye(?: bye)?|see you(?: later)?']
  - call: more.repeat
    refine: with_the_last_reply
    patterns:
      - '(?:sorry |what )*(?:say (?:that|it) (?:again|1 more time|once more)|say again|repeat (?:that|what you (?:just )?said|yourself)(?: again)?|what did you (?:just )?say|what was that(?: again)?|come again|pardon(?: me)?|i (?:didn''t|did not) (?:catch|hear|get) (?:that|you|what you said)|repeat (?:that|the) question|what was (?:that|the) question(?: again)?|repeat that once more|repeat|i want to hear that again|hear that again)'
