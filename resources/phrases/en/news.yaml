# The news.
precedence: 220
terms:
  a_topic: '(?!.*\b(?:my|your|our|me|you|it|that|this|here|itunes|netflix|area|line|list|\w+way|town|downtown|city|neighbou?rhood|tonight|tomorrow|weekend|\w+day(?<!today)|order|package|weather|calendar|mail|email|inbox)\b)(?P<topic>\w+(?: \w+){0,3}?)'
  story: '(?:it|that|this|(?:that|this|the) (?:1|story|headline)|the (?P<which>.+?) (?:1|story|headline)|(?P<which_>(?:the )?(?:first|second|third|fourth|last)|number \d))'
  more_on: '(?:(?:tell me|read(?: me)?|give me|say|hear) )?more(?: details?)?'
  a_news_call: 'news\.(?:headlines|next|more)'
reflexes:
  - call: news.more
    after: '<<a_news_call>>'
    points: true
    patterns:
      - '(?:<<more_on>> (?:on|about) |tell me about |read(?: me)? |what about )?<<story>>'
  - call: news.more
    after: '<<a_news_call>>'
    patterns:
      - '<<more_on>>(?: (?:on|about) (?:it|that|this)(?: story)?)?'
  - call: news.next
    after: '<<a_news_call>>'
    patterns:
      - '(?:any |read |give me )?(?:more|other|the next|next) (?:news|headlines|stories)|what else|anything else|go on|next'
  - call: news.sources
    patterns:
      - '(?:what|which) news(?: sources| feeds)? (?:do i|am i) follow(?:ing)?'
      - '<<show>> my news (?:sources|feeds)'
  - call: news.unfollow
    patterns:
      - '(?:unfollow|stop following|unsubscribe from) (?P<source>.+ news|the bbc|npr|the guardian)'
      - '(?:remove|drop) (?P<source>.+) from my news(?: sources| feeds)?'
  - call: news.follow
    tried: first
    written:
      - '(?:please )?(?:follow|subscribe to)(?: the)?(?: (?:news )?feed)? (?P<source>https?://\S+?)\.?'
  - call: news.follow
    patterns:
      - '(?:follow|subscribe to) (?P<source>.+ news|the bbc|npr|the guardian|the new york times|al jazeera)'
      - 'add (?P<source>.+) to my news(?: sources| feeds)?'
  - call: news.headlines
    refine: if_it_asks_for_news
    patterns:
      - '(?:(?:tell|give) me |i need )?(?:the )?(?:latest|newest) (?:on|about|with) <<a_topic>>'
      - 'what is the (?:current |latest )?situation (?P<where>in) <<a_topic>>|what is the latest|(?:the )?latest updates?'
      - '(?:read(?: me)?|go to|check|(?:the )?latest from|what is the top story (?:on|in|from)) (?P<source>(?:the )?(?:bbc|cnn|npr|fox|guardian|new york times|washington post))'
      - '(?:(?:give|tell|get) me )?(?:an? |the )?(?:latest )?(?P<topic>sports?|politic(?:s|al)|tech(?:nology)?|business|election) updates?'
      - '(?:tell me (?:about )?|give me |what (?:is|are) )(?:the (?:latest|newest)(?: developments| updates)?|what is (?:happening|going on|new)|happening|going on) in (?P<topic>(?:\w+ )?(?:politics|sports?|business|tech(?:nology)?|science))'
      - '(?:tell me (?:about )?|give me |what are )the latest (?:developments|updates) (?:on|about|(?P<where>in)) <<a_topic>>'
      - 'know what is (?:happening|going on) (?P<where>in) <<a_topic>>'
      - 'what does the news say (?:about|on) <<a_topic>>'
      - '(?:(?:catch me up|fill me in|update me|brief me) on|(?:is there )?(?:anything new|any developments) (?:on|about|in|with)) <<a_topic>>'
      - '(?:what is|anything new|what does)(?: on| from)? (?P<source>(?:the )?(?:bbc|cnn|npr|guardian|new york times))(?: reporting| saying| say)?'
      - 'what is trending(?: today| in the world)?|(?:what are )?(?:the |today''s )?(?:hot|trending) topics(?: today)?|(?:what|did anything big) happen(?:ed)? (?:today|overnight)'
      - '(?:tell me )?what is (?:happening|going on|new) (?:in|around) the world(?: today)?'
      - '(?:tell me )?what is (?:the latest|new|happening|going on)(?: (?:update|development)s?)? (?:on|about|with|(?P<where>in|around)) <<a_topic>>(?: today)?'
      - '(?:(?:give me|is there|are there|any|an|the|latest|new|get me) )*updates? (?:on|about) <<a_topic>>'
      - '(?:(?:give|tell|read|show|get) me |what is )?the (?:latest|newest)(?: from| on)? (?P<source>(?:the )?(?:bbc|cnn|npr|guardian|new york times))'
      - 'what happened (?:in the world(?: today| yesterday)?|(?:in|with) <<a_topic>> (?:today|yesterday))'
  - call: news.headlines
    gist:
      cue: 'news|headlines?|(?<=top )stories|(?<=latest )stories|(?<=new )stories|(?<=big )story|(?<=top )story|articles|(?<=an )article(?= about)|bulletin|the papers|(?<=current )(?:events|affairs)|front page|newspapers?'
      values:
        - '\b(?:from|on|in) (?P<source>(?:the )?(?:bbc|cnn|npr|fox|sky|guardian|new york times|al jazeera|espn))\b'
        - '\b(?:about|on|in|from|regarding|concerning|for|of|with|related to) (?P<topic>(?:(?!(?:about|on|in|from|news|headlines?)\b)[^ |]+ ?){1,4})'
        - '(?<![^ ])(?P<topic>(?:(?!(?:about|on|in|from)\b)[^ |]+ ){1,3})(?:news|headlines?)\b'
        - '\b(?:news|headlines?) (?P<source>bbc|cnn|npr)\b'
      words: >-
        top breaking recent most new newest today today's todays tonight morning evening day daily important interesting
        big biggest main major happening happened trending hot topics topic stories story play listen live briefing
        newspaper newspaper's paper local area good catch open stories fetch list provide available coming made
        making more know heard hear headline inform display start other general there's saying last summary summarize rundown me catch
      unless: 'podcast|radio|fm|tv|my feed|subscribe|bad news|good news|my (?!news|area)|near me|reporters|events (?:in|near|around|at) (?!the world)|^(?:i have|that is)'
      spare: 2
