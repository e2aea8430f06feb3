# Digests.
precedence: 180
terms:
  digest: '(?:(?P<span>hourly|daily|weekly) |morning )?(?:digest|briefing)'
reflexes:
  - call: digest.get
    patterns:
      - '(?:<<show>> )?(?:my |the |a )?<<digest>>'
      - 'brief me'
      - 'good morning|start my day'
      - 'catch me up'
      - '(?:what|how) does my day look(?: like)?'
  - call: digest.get
    args: { span: weekly }
    patterns:
      - '(?:what|how) does my week look(?: like)?'
  - call: digest.cancel
    patterns:
      - '(?:cancel|stop|turn off) (?:my|the) <<digest>>'
