# Remembering and forgetting. A fact may hold any other reflex's words, and "forget the timer" is the timers' own.
precedence: 190
terms:
  polite: '(?:(?:please|hey|ok|okay|so|and|also|now|just|oh|(?:can|could|would|will) you|i (?:want|need) you to)\W+)*'
  closer: '(?:,? (?:please|thanks|thank you))?[.!?]*'
reflexes:
  - call: memory.remember
    tried: first
    refine: if_a_fact
    on_one_line: true
    written:
      - '(?P<courtesy><<polite>>)(?:(?:remember|keep in mind|don[''’]t forget|do not forget)(?P<clause> that,?| this[:,]|[:,])|remember(?! (?:that|this|me|it|you)\b)) (?P<text>\S+ .+?)<<closer>>'
  - call: memory.new_thought
    tried: last
    patterns:
      - '(?:(?:start|begin) )?(?:a )?(?:new|fresh) (?:thought|conversation|chat|topic)'
      - 'start afresh'
  - call: memory.clear_conversation
    tried: last
    patterns:
      - '(?:clear|delete|erase|forget|wipe) (?:the |our |this |my )?(?:conversation|chat)(?: history)?'
  - call: memory.search
    tried: last
    refine: with_the_subject
    on_one_line: true
    written:
      - '<<polite>>(?:what do you (?:remember|know(?= about me\W*$))|what (?:did i tell|have i told) you|search (?:your |my )?memory)(?: (?:about|for|of) (?P<text>.+?))?<<closer>>'
      - '<<polite>>(?:what(?:[''’]s| is| was)|tell me|give me|read me) (?P<text>(?:my|our|the(?= wi-?fi)) (?:[\w''’-]+ ){0,3}(?:pass ?(?:word|phrase|code)|pin(?: code| number)?|cvv|(?:api|access|licen[cs]e|recovery) (?:key|token|phrase|code)|(?:card|visa|mastercard|amex) number)(?: (?:for|to) [\w''’ .-]{1,40}?)?)(?: again)?<<closer>>'
  - call: memory.search
    tried: last
    if_known: true
    refine: with_the_subject
    patterns:
      - '(?:do you (?:know|remember) |remind me |tell me )?(?:(?:where|when|what|who) (?:is|are|was)|where (?:did|do) (?:i|we) (?:put|leave|keep|park|hide|store)|where|when|what) (?P<text>(?:my |our |the |\w+''s ).+?)(?: is| are| again| kept)?'
      - 'where did (?:i|we) (?P<text>park)'
  - call: memory.forget
    tried: last
    refine: with_what_is_to_go
    on_one_line: true
    written:
      - '<<polite>>(?:forget|(?:erase|delete|remove)(?= .* from your memory\W*$)) (?:(?:(?:all|everything|what|anything) (?:(?:that )?(?:you know|i said|i told you|i[''’]ve told you) )?)?about |the fact that |that )?(?P<text>.+?)(?: from (?:your )?memory)?<<closer>>'
