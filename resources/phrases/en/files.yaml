# Finding a file.
precedence: 240
reflexes:
  - call: file.find
    patterns:
      - '(?:find|locate|look for|search for|where is)(?: me)? (?:the|a|my) (?:file|document|folder) (?:called|named|about) (?P<pattern>.+)'
      - 'search (?:my|the) (?:files|documents|computer) for (?P<pattern>.+)'
  - call: file.find
    tried: last
    if_known: true
    patterns:
      - '(?:find|locate|look for|where is|where did i (?:save|put))(?: me)? (?:my|our|the(?=.* (?:file|document|spreadsheet|pdf)$)) (?P<pattern>.+?)(?: file| document| spreadsheet)?'
