# The text that is selected in another program.
precedence: 18
terms:
  selected: '(?:this(?: (?:text|paragraph|sentence|passage|bit|part|word|section))?|(?:the |my |this )?(?:selection|(?:selected|highlighted|marked) (?:text|paragraph|sentence|passage|bit|part|words?))|(?:what|the text(?: that)?) (?:i(?:''ve| have)?(?: just)?|is) (?:selected|highlighted|marked))'
  in_a_manner: '(?:(?:a (?:bit|little)|much) )?(?:(?:more|less) [a-z]+|shorter|longer|clearer|simpler|friendlier|politer|nicer|better|formal|polite|friendly|professional|concise|casual)'
reflexes:
  - call: selection.read_aloud
    refine: if_it_means_the_selection
    patterns: ['(?:read|speak)(?: me| out| aloud)? <<selected>>(?: (?:aloud|out loud|out|to me|back to me))*', 'read (?:aloud|out loud)']
  - call: selection.explain
    refine: if_it_means_the_selection
    patterns: ['explain <<selected>>(?: to me)?(?: simply| in (?:plain|simple) \w+)?', 'what does <<selected>> mean', 'what is the meaning of <<selected>>']
  - call: selection.summarise
    refine: if_it_means_the_selection
    patterns: ['(?:summari[sz]e|sum up) <<selected>>', 'sum <<selected>> up', '(?:give me|what is) (?:a|the) (?:short )?(?:summary|gist) of <<selected>>']
  - call: selection.translate
    refine: if_it_means_the_selection
    patterns: ['translate <<selected>>(?: (?:to|into|in) (?P<how>[a-z]+(?: (?!and|then)[a-z]+)?))?', 'what (?:is|does) <<selected>>(?: say| mean)? in (?P<how>english|german|french|spanish|italian|dutch)']
  - call: selection.rewrite
    refine: if_it_means_the_selection
    patterns:
      - '(?:rewrite|re write|rephrase|reword|proofread|shorten|simplify|polish|improve) <<selected>>(?: (?:so|to|as|in|more|less|with|without|for|like) .+)?'
      - 'make <<selected>> (?:sound |read )?<<in_a_manner>>(?: and <<in_a_manner>>)?'
      - '(?:fix|correct|check) (?:the |my )?(?:grammar|spelling|typos|punctuation)(?: and (?:grammar|spelling|punctuation))? (?:in|of|on) <<selected>>'
  - { call: selection.pause, if_known: true, patterns: ['(?:pause|wait|hold on)(?: it| that| (?:the )?reading)?|stop reading'] }
  - { call: selection.resume, if_known: true, patterns: ['(?:resume|continue|go on|carry on|keep going)(?: reading)?|keep reading|read on'] }
  - { call: selection.skip, if_known: true, patterns: ['skip(?: it| that| this| ahead)?(?: sentence| bit)?|next(?: sentence)?'] }
  - { call: selection.back, if_known: true, patterns: ['(?:go )?back(?: a sentence)?|previous sentence'] }
