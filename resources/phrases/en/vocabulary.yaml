# Teaching how a word is spelt.
precedence: 16
reflexes:
  - call: vocabulary.add
    tried: first
    refine: from_its_letters
    written:
      - '(?:no,? )?(?:(?:it|that|(?:his|her|my|the) name)(?:[''’]s| is)|(?P<name>\w+) is) (?:spelt|spelled)[,:]? (?P<letters>[^\W\d][\w ,.-]+)'
  - call: vocabulary.add
    tried: first
    written:
      - '(?:please )?add (?:the (?:word|name) )?(?P<word>[^,()]{2,60}?) to (?:your|my|the) vocabulary\.?'
