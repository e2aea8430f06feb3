# Handing work to a specialist, and asking about jobs.
precedence: 90
terms:
  role: '(?:the )?(?P<role>iris|vul[kc]an|artemis|council|sentry|atlas)'
  would_you: '(?:(?:please|ok|okay|can you|could you)\W+)*'
  brief: '(?P<brief>\S+ \S.*)'
reflexes:
  - call: job.start
    tried: first
    refine: handing_off
    written:
      - '<<would_you>>(?:ask|tell|get) <<role>>(?: to|[:,]) <<brief>>'
      - '<<would_you>>ask the (?P<role>council)(?= whether| if| what| which| how) <<brief>>'
  - call: job.list
    patterns:
      - '(?:list|show|show me|what are) (?:my |the )?(?:background |running )?jobs'
      - 'what (?:jobs are running|is the crew doing|are the agents doing)'
  - call: job.stop
    refine: naming_the_job
    patterns:
      - '(?:stop|cancel) (?:job (?P<id>\d{1,9})|<<role>>(?:''s job)?|the (?:background )?job)'
