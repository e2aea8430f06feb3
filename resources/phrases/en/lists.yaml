# Named lists.
precedence: 60
questions:
  item: What should I add?
reflexes:
  - call: todo.add
    frame:
      cue: '(?:add|put|place|include|write|jot|throw|stick|insert|enter|update|sure|needs?|want|like|go|should be)(?:ed)?\b(?!.*(?:off|from) my list).*my list|my list.* (?:add|needs?|with|include)'
      takes: [list, item]
      needs: [item]
      allows: 'and(?= add| put)'
      templates:
        - "(add|put) (something|an item) (to|on|onto|in) my list"
  - call: todo.remove
    frame:
      cue: '(?:remove|delete|take|erase|cross|check|tick|scratch|strike|drop|rid|mark|clear|nix)\b.*something|something.*(?:off|from) my list'
      takes: [list, item]
      templates:
        - "(remove|delete|take|cross|check) something (from|off|off of) my list"
  - call: todo.clear
    frame:
      cue: '(?:clear|empty|erase|delete|wipe|remove|take|rid|blank|reset|cancel|nuke|scrap|trash)\b(?!.*(?:something|item\b|thing\b(?<!everything)))'
      takes: [list]
      templates:
        - "(clear|empty) my list"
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
