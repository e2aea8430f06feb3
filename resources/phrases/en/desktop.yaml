# Windows and screenshots.
precedence: 230
terms:
  a_window: '(?:the |my )?(?P<window>(?!(?:it|that|this|all|everything)\b).+?)(?: window| app)?'
reflexes:
  - call: desktop.screenshot
    refine: with_a_file_name
    patterns: ['(?:(?:take|grab|make|save|capture) (?:me )?(?:a )?)?screen ?shot(?: of (?:the|my) (?:screen|desktop))?', 'capture (?:the|my) screen']
  - call: desktop.close
    patterns: ['close (?:this|the|the current|the active) window']
  - call: desktop.close
    tried: last
    if_known: true
    patterns: ['(?:close|quit|exit) <<a_window>>']
  - call: desktop.focus
    tried: last
    if_known: true
    patterns: ['(?:switch|go|change)(?: back| over)? to <<a_window>>', 'focus(?: on)? <<a_window>>', 'bring <<a_window>> to the front']
