# The stopwatch.
precedence: 25
terms:
  stopwatch: '(?:(?:a|the|my) )?stop ?watch'
reflexes:
  - call: stopwatch.start
    patterns: ['(?:start|begin|run|set) <<stopwatch>>(?: going| running)?', 'start timing(?: me)?']
  - call: stopwatch.stop
    patterns: ['(?:stop|pause|halt) <<stopwatch>>', 'stop timing(?: me)?']
  - call: stopwatch.resume
    patterns: ['(?:resume|continue|unpause) <<stopwatch>>']
  - call: stopwatch.reset
    patterns: ['(?:reset|clear|zero|cancel) <<stopwatch>>']
  - call: stopwatch.lap
    patterns: ['(?:(?:take|mark|record) a |new |next )?lap(?: time)?']
  - call: stopwatch.read
    patterns:
      - '(?:check|read) <<stopwatch>>'
      - '(?:what is|what does|where is|how (?:long|much time)(?: is| has)?)(?: on)? <<stopwatch>>(?: at| on| say| show| been (?:running|going))?'
  - call: stopwatch.stop
    after: 'stopwatch\.(?:start|resume|read|lap)'
    patterns: ['(?:stop|pause) it']
  - call: stopwatch.reset
    after: 'stopwatch\.(?:stop|read)'
    patterns: ['(?:reset|clear) it']
