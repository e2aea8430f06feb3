# Sums and conversions. Code reads the words itself, and the reflex holds only if it can read all of them.
precedence: 210
reflexes:
  - call: calculate.evaluate
    after: 'calculate\.evaluate'
    refine: from_the_last_result
    patterns:
      - '(?P<step>(?:plus|minus|times|divided by|multiplied by|(?:multiply|divide) (?:it|that) by) .+)'
      - '(?P<step>(?:double|triple|halve) (?:it|that)|(?:add|subtract|take away|take off) [\d.]+)(?: (?:to|from) (?:it|that))?'
      - '<<what_about>>(?:what is |how much is )?(?:that|it) (?P<step>(?:plus|minus|times|divided by|multiplied by) .+)'
      - '<<what_about>>of (?P<whole>[\d.]+)|<<what_about>>(?P<share>[\d.]+ percent)'
      - '<<what_about>>(?:what is that |how much is that )?in (?P<to>.+)'
  - call: calculate.evaluate
    tried: last
    refine: if_it_can_be_worked_out
    patterns:
      - '.*(?:\d|how|convert|number|amount|rate|exchange|half|time|worth|value|versus|conversion|than|against|compare|price|difference| vs |doing| in | to ).*'
