# Dictation into other programs, and recordings. "Type …" is no reflex, since its words mustn't be kept.
precedence: 15
reflexes:
  - call: dictation.start
    patterns:
      - '(?:(?:start|begin|take|turn on|switch on|enable|enter)(?: a| the| some)? )?dictat(?:ion|ing|e)(?: mode| something| here)?(?: on)?'
      - '(?:start typing|type|write down) (?:what|everything|as) i (?:say|speak|talk)|start (?:voice )?typing|voice typing'
  - { call: dictation.type_waiting, if_known: true, patterns: ['(?:type|put|insert|paste) (?:it|that)(?: (?:in )?here)?'] }
  - { call: dictation.copy_waiting, if_known: true, patterns: ['copy (?:it|that)(?: to the clipboard)?'] }
  - { call: dictation.discard_waiting, if_known: true, patterns: ['discard (?:it|that)|throw (?:it|that) away'] }
  - call: dictation.transcribe
    tried: first
    written:
      - '(?:what is in this\?|(?:please )?transcribe(?: (?:it|this|that)(?: recording)?)?(?:,? please)?\.?)\nAttached file: (?P<path>[^\n]+\.(?:wav|mp3|m4a|ogg|oga|opus|flac|aac|wma|amr|mp4|mkv|webm|mov))'
      - '(?:please )?transcribe (?P<path>[~/][^\n]+\.(?:wav|mp3|m4a|ogg|oga|opus|flac|aac|wma|amr|mp4|mkv|webm|mov))'
