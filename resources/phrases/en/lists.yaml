# Named lists.
precedence: 60
questions:
  item: What should I add?
  list: Which list?
terms:
  a_todo_call: 'todo\.\w+'
  the_list: '(?:the |my |our )?(?P<to>[\w ]+?) list'
  an_entry: '(?:<<it>>|the (?P<which__>first|second|third|fourth|last) (?:item|thing|entry|line))'
  a_new_list: '(?:create|make|start|begin|set up|(?:open|bring)(?=.* new)|add(?= a list$|.* new)|put together|prepare|build|generate)(?: me)?(?: up)? (?:a |1 |the |my )?(?:new |fresh )?'
reflexes:
  - call: todo.add
    frame:
      cue: '(?:add|put|place|include|write|jot|throw|stick|insert|enter|update|sure|needs?|want|like|go|should be)(?:ed)?\b(?!.*(?:off|from) my list).*my list|my list.* (?:add|needs?|with|include)'
      takes: [list, item]
      needs: [item]
      allows: 'and(?= add| put)'
      templates:
        - "(add|put) (something|an item) (to|on|onto|in) my list"
        - "(i am|we are|we're) out of something [so |and ](add|put) (it|them|some) (to|on|onto) my list"
  - call: todo.remove
    frame:
      cue: '(?:remove|delete|take|erase|cross|check|tick|scratch|strike|drop|rid|mark|clear|nix|cancel)\b.*something|something.*(?:off|from) my list'
      takes: [list, item]
      templates:
        - "(remove|delete|take|cross|check|cancel|erase) something (from|off|off of) my list"
  - call: todo.clear
    frame:
      cue: '(?:clear|empty|erase|delete|wipe|remove|take|rid|blank|reset|cancel|nuke|scrap|trash)\b(?!.*(?:something|item\b|thing\b(?<!everything)))'
      takes: [list]
      templates:
        - "(clear|empty|cancel) my list"
  - call: todo.restore
    frame:
      cue: '(?:restore|undo|back)\b.*my list'
      takes: [list]
      templates:
        - "restore my list"
        - "put (it|that|them) back on my list"
  - call: todo.list
    frame:
      cue: 'my list'
      takes: [list, item, today]
      asks: true
      allows: 'if|what does'
      templates:
        - "(what is on|read|read me|show|show me|check|tell me what is on) my list"
        - "(is|are) something on my list"
  - call: todo.lists
    frame:
      cue: 'lists'
      asks: true
      templates:
        - "(what|which) lists do i have"
        - "(list|show|show me|what are) my lists"
  - call: todo.move
    after: '<<a_todo_call>>'
    points: true
    patterns:
      - '<<sorry>>(?:move|put) <<an_entry>> (?:to|on|onto) <<the_list>><<too>>(?<!too)(?<!well)'
      - '(?:<<i_meant>>|<<sorry>>(?:make that|that (?:goes|belongs|should go|was meant to go))) (?:on |to |for )?<<the_list>><<too>>'
  - call: todo.remove
    after: '<<a_todo_call>>'
    points: true
    patterns:
      - '<<sorry>><<remove>> <<an_entry>>(?: (?:from|off) (?:it|(?:the|my) list))?<<too>>'
      - '<<sorry>>(?:take|cross|tick|check|scratch) <<an_entry>> off(?: (?:it|(?:the|my) list))?<<too>>'
      - '<<sorry>>(?:take|cross|tick|check|scratch) off <<an_entry>><<too>>'
      - '<<not_needed>>'
      - '<<sorry>>mark <<an_entry>>(?: as)? (?:done|complete|finished)'
      - '<<sorry>>i(?:''ve| have)? (?:done|did|finished|got|bought) <<an_entry>>(?: already)?(?:(?: so)? (?:(?:take|cross|tick|check) (?:it|that) off|<<remove>> (?:it|that)))?'
  - call: todo.replace
    after: 'todo\.(?:add|replace)'
    points: true
    refine: with_the_entry
    patterns:
      - '<<sorry>>(?:make|change) <<it>>(?: to)? (?P<new>.+?)<<too>>'
      - '<<sorry>>i (?:meant?|said) (?P<new>.+?)(?: not .+)?<<too>>'
      - '<<sorry>>not .+? (?:but|i meant?) (?P<new>.+?)<<too>>'
      - '<<sorry>>not (?P<both>.+)'
      - '(?:(?:no|sorry|actually|oops|wait) )+(?P<new>.+?)(?: instead| not .+)?(?<!too)'
  - call: todo.add
    after: '<<a_todo_call>>'
    tried: last
    refine: with_the_entry
    patterns: ['<<sorry>>(?:add|put) (?P<item>.+?)(?: (?:to|on) (?:it|that|there))?(?: too| as well)?']
  - call: todo.add
    after: 'todo\.add'
    tried: last
    refine: with_the_entry
    patterns:
      - '(?:also|plus) (?P<item>.+?)(?: too| as well)?'
      - '(?P<item>.+?) (?:too|as well)'
  - call: todo.add
    after: 'todo\.add'
    tried: last
    refine: with_the_entry
    written: ['(?:oh,? )?and (?P<item>[^?]+?)(?:,? (?:too|as well|please))?[.!]*']
  - call: todo.remove
    after: '<<a_todo_call>>'
    tried: last
    if_known: true
    refine: with_the_entry
    patterns:
      - '<<sorry>>(?:remove|delete|(?:take|cross|tick|check) off) (?P<item>.+?)(?: (?:from|off) it)?<<too>>'
      - '<<sorry>>(?:take|cross|tick|check) (?P<item>.+?) off(?: it| that)?<<too>>'
      - '<<sorry>>(?:i|we)(?:''ve| have)? (?:already )?(?:got|bought) (?P<item>the .+?)(?: already)?'
  - call: todo.replace
    after: '<<a_todo_call>>'
    tried: last
    if_known: true
    refine: with_the_entry
    patterns: ['<<sorry>>(?:swap|replace|change) (?:the )?(?P<item>.+?) (?:for|with|to) (?P<new>.+?)<<too>>']
  - call: todo.add
    after: 'task\.create'
    refine: with_the_reminders_words
    patterns: ['<<sorry>>(?:put|add) (?:it|that) (?:on|to) (?:the|my) (?P<list>[\w ]+?) list(?: too| as well)?']
  - call: todo.add
    after: 'todo\.list'
    refine: with_the_entry_asked_about
    patterns: ['<<sorry>>(?:add (?:it|that|them|some)|put (?:it|that|them|some) on(?: there| the list)?)<<too>>']
  - call: todo.list
    after: '<<a_todo_call>>'
    refine: with_the_same_list
    patterns: ['<<sorry>>(?:read(?: me)? (?:it|the list)(?: back| out)?(?: to me)?(?: again)?|(?:tell me )?what is (?:left|(?:left )?on (?:it|there)))']
  - call: todo.list
    after: 'todo\.list'
    refine: with_the_list
    patterns: ['<<what_about>>(?:on )?(?:the|my) (?P<list>[\w ]+?) list']
  - call: todo.add
    missing: [list, item]
    question: What shall the list be called?
    patterns: ['<<a_new_list>>(?:blank |empty |fresh )?list', '(?:(?:add|i need|i want|give me) )?(?:a )?new list']
  - call: todo.add
    missing: [item]
    refine: with_the_list
    patterns:
      - '<<a_new_list>>list (?:for|of|called|named) (?:my |the )?(?P<list>\w+(?: \w+){0,4})'
      - '<<a_new_list>>(?P<list>\w+(?: \w+)?) (?:check ?)?list(?: for (?:today|tomorrow|\w+day|my \w+))?'
      - '(?:new list|i need a (?:new )?(?:check ?)?list) (?:for|of|called|named) (?P<list>\w+(?: \w+){0,3})'
  - call: todo.clear
    missing: [list]
    patterns: ['<<remove>> (?:a |1 of my |this |that |the (?:last|latest|old|previous) )?lists?(?<!lists)|<<remove>> 1 of my lists', 'i don''t (?:need|want) (?:this|that|the) list(?: any ?more)?']
  - call: todo.remove
    missing: [item]
    question: What should I take off?
    patterns: ['(?:<<remove>>|take) (?:an |the |this |that |1 )?(?:item|entry|something|it|this|that)(?: (?:from|off|out of|in) (?:the |my |a |this )?(?:(?P<list>shopping|grocery|to do) )?list|(?<=item))']
  - call: todo.lists
    gist:
      cue: 'lists'
      words: available made created saved stored names name open active existing list were currently recent kept
      unless: 'play ?lists'
      spare: 1
  - call: todo.list
    refine: with_the_list
    gist:
      cue: 'list'
      values: ['\b(?P<list>shopping|grocery|to ?do)(?= list)']
      words: items things left contents contain contains back made make specific open today saved stuff inside last first
      unless: '^(?:make|list|play)|(?:to|onto|from) (?:the|my) .*list|list of|(?:do|give|get) (?:me )?a list|play list|contacts?|(?:keep|purchase|cost|price|create|new|erase|clear|take|off|sort|print|share|e ?mail|update)'
      spare: 1
  - call: todo.add
    missing: [item]
    patterns: ['(?:add|include|put) (?:(?:an?|this|the|1|new|another) )*(?:item|entry|thing|this)s? (?:to|on|in) (?:an? |the |my )?list', 'update (?:my|the) list', 'add (?:an|this|another|a new) item']
  - call: todo.clear
    refine: with_the_list
    patterns: 
      - '<<remove>> (?:the |my |a )?list (?:of|for|called|named|titled) (?:my |the )?(?P<list>\w+(?: \w+){0,2})'
      - '(?:<<remove>>|clean out) (?:the|my) (?:old )?(?P<list>to do|(?!last|old|play|contact)\w+) (?:check ?)?list'
      - 'i don''t (?:need|want) (?:the|my) (?P<list>\w+(?: do)?) list (?:any ?more|any longer)'
  - call: todo.list
    refine: with_the_list
    patterns:
      - '(?:do i already have|did i (?:remember to |already )?(?:put|add|write)) (?P<item>.+?) (?:on|to) (?:my|the) (?P<list>\w+(?: do)?) list(?: already| yet)?'
      - 'did i make a note on (?:my|the) (?P<list>\w+(?: do)?) list to (?P<item>.+)'
  - call: todo.remove
    after: 'todo\.remove'
    tried: last
    if_known: true
    refine: with_the_entry
    written: ['(?:oh,? )?and (?P<item>[^?]+?)(?:,? (?:too|as well|please))?[.!]*']
  - call: todo.remove
    tried: last
    refine: with_the_named_entry
    patterns:
      - '(?:cross (?:off|out)|tick off) (?P<item>.+)|(?:cross|tick) (?P<item_>.+) off'
      - '(?:<<remove>>|take out|eliminate|exclude) (?P<item>.+?) (?:in|from) (?:(?:my |the )?(?:(?P<list>shopping|grocery|to do) )?list|(?P<list_>groceries))'
      - 'i (?:no longer need|don''t need) (?P<item>.+?) on (?:my|the) (?:(?P<list>\w+(?: do)?) )?list(?: any ?more)?'
  - call: todo.remove
    tried: last
    if_known: true
    refine: with_the_named_entry
    patterns:
      - '<<sorry>>(?:(?:remove|delete|take off|check off) (?P<item>.+?)|(?:take|knock|check) (?P<item_>.+) off)<<too>>'
      - '<<sorry>>mark (?P<item>.+?)(?: as)? (?:done|completed?|finished|bought)'
      - '(?:i|we) don''t (?:need|want) (?P<item>.+?)(?: any ?more)?'
  - call: todo.add
    tried: last
    refine: with_the_named_entry
    patterns:
      - 'add (?P<item>.+) to (?:my |the )?(?P<list>groceries|chores|to do)(?:''?s)?'
      - 'append (?P<item>.+) to (?:my|the) (?:(?P<list>\w+(?: do)?) )?list'
      - 'add (?P<item>.+) to (?:my|the) (?:things|list of things) (?P<list>to do)'
      - '(?:start|make|create) a (?P<list>shopping|grocery) list with (?P<item>.+?)(?: on it)?'
      - 'i need to (?:buy|get) (?P<item>.+?) (?:so )?(?:put|add) (?:it|them) (?:on|to) (?:the|my) (?:(?P<list>shopping|grocery) )?list'
  - call: todo.list
    args: { list: shopping }
    patterns: ['what (?:is left to buy|do (?:i|we) need from the (?:store|shops?))']
examples:
  todo.add: |
    add milk to my shopping list | put eggs on the list | stick bread on my grocery list
    throw rice onto the shopping list | include tea in my list | write down soap on my shopping list
    jot the dishes on my to do list | place mowing on my list of chores | insert taxes into my to do list
    we're out of flour so add it to the shopping list | i need butter put it on my list
    we are low on oil add some to the grocery list | i need jam added to my shopping list
    i want ironing put on my to do list | salt needs to go on the shopping list | laundry should be on my to do list
    make sure coffee is on my shopping list | update my shopping list with pears | on my to do list add filing
    to my list add nails | add to my shopping list lemons | my shopping list needs onions
    add an item to the shopping list | i need to add to my to do list | add a new item to my to do list
    enter painting on my task list | i am out of rice add that to my list | add figs to my list as well
    add kale to the list too
  todo.remove: |
    remove milk from my shopping list | take eggs off the list | cross bread off my grocery list
    check off laundry on my to do list | drop tea from the list | scratch rice off my list | delete filing from my tasks
    erase soap from the shopping list | get rid of jam on my shopping list | tick ironing off my list
    mark taxes as done on my to do list | strike oil from my list | salt can come off the shopping list
    i need pears taken off my list | take out figs from my list | nails should be removed from my list
    from my shopping list remove kale | i want mowing removed from my chores
  todo.clear: |
    clear my shopping list | empty the to do list | wipe my list | erase everything on my shopping list
    delete my whole to do list | clear out my grocery list | remove everything from my list
    take everything off my to do list | delete all items on the shopping list | get rid of my entire to do list
    reset my list | remove all the items from my list | blank out my to do list | clear my to do list completely
    remove the things on my to do list | scrap my list | empty out the contents of my list
  todo.list: |
    read my to do list | what do i have on my list | tell me what is on the grocery list | go over my to do list
    let me hear my list | what items are on my shopping list | show me the shopping list
    list everything on my to do list | what have i got on my list | give me my to do list
    what is left on my to do list | is there anything on my list | what does my shopping list have on it
    read back the shopping list | recite my list of chores | what did i put on my shopping list
    i want to know what is on my list | what things are on my to do list today | what are my tasks
    what tasks are on my list | is milk on my shopping list | do i have eggs on the list
    did i add bread to my grocery list | did i put taxes on my to do list | are pears already on my list
    check if tea is on my shopping list | tell me whether ironing is on my to do list | does my list include rice
    have i added soap to the shopping list | does my shopping list have jam | see if i have oil on my list
    check my list for salt | how many things are on my list | what is my to do list | my shopping list
    what does my to do list look like | read out the contents of my list | pull up my shopping list | open my to do list
    i need to hear my to do list | what do i need to buy on my shopping list | what must i do on my to do list
    run through the items on my list | name the things on my list | display my list
    what is currently written on my list | what is next on my to do list | repeat my shopping list
    tell me all that is listed on my shopping list
  todo.lists: |
    what lists do i have | tell me my lists | which lists have i made | read out all my lists
    what are the names of my lists | how many lists are there
