# Media players, and YouTube.
precedence: 110
expansion_rules:
  track: "(song|track|video|episode|1)"
terms:
  a_medium: '(?:radio|fm|(?<!gas )(?<!police )(?<!the )station|podcasts?|audio ?books?|play ?list|chapter|episode|(?<!live )music(?! \w)|tunes|songs? (?:by|from))'
  a_genre: '(?:jazz|rock|pop|rap|hip hop|country|blues|classical|reggae|metal|techno|soul|folk|disco|funk|salsa|lullabies)'
  surely_play: '(?:(?:start |begin )?play(?:ing)?|put on|throw on|queue up|stream|blast|listen(?: to)?|(?:let me |i wanna |can i )?(?:hear|listen to)|(?:\w+ and |shuffle )play|shuffle|i feel like (?:hearing|listening to)|i(?:''m| am) in the mood to (?:hear|listen to)|start(?= the song )|how about playing|tune (?:in )?(?:to|into))'
  maybe_play: '(?:start(?: up)?|open|run|launch|begin|activate|(?:turn|switch|flip)(?: over)? (?:on|to)|tune(?: in)?|go to|change to|find|get|give me|bring up|pull up|fire up|load|search for|i want|i need|i''d (?:like|love)|hit me with|(?:can|could) i (?:get|have)|have|time for|i(?:''m| am) in the mood for|how about)'
  play_me: '(?:<<surely_play>>|<<maybe_play>>(?=.*\b(?:<<a_medium>>\b|(?<=some )<<a_genre>>$)|(?<=mood for) <<a_genre>>$))(?: me| us)?'
  this_track: '(?:(?:this|that|the|the current|current) )?(?:song|track|1|episode)'
reflexes:
  - call: media.pause
    sentences:
      - "pause[ <music>| it| this]"
      - "stop (<music>|playing[ <music>])"
    frame:
      kind: media.hold
      cue: 'pause|stop|hold|halt'
  - call: media.play
    sentences:
      - "(resume|unpause|play)[ <music>]"
      - "(continue|resume|keep) playing[ <music>]"
      - "continue <music>"
    frame:
      kind: media.hold
      cue: 'resume|unpause|continue|(?:keep|start) playing|back on|carry on'
  - call: media.next
    sentences:
      - "[(play|go to|skip to) ][the ]next <track>"
      - "next"
      - "skip[ it| this| [<the> ]<track>]"
    frame:
      kind: media.skip
      cue: '^(?!.*\b(?:previous|back|last)\b).*\b(?:next|skip|different|another|change|switch|following|move on|forward)\b'
      allows: 'and(?= .*\b(?:next|following)\b)|after(?= this)|instead$'
  - call: media.previous
    sentences:
      - "[(play|go to|go back to|skip to) ][the ]previous <track>"
      - "previous"
      - "go back (a|1) (song|track)"
    frame:
      kind: media.skip
      cue: 'previous|(?:last|back (?:a|to the last)) (?:song|track)'
  - call: media.status
    sentences:
      - "what is [currently ]playing"
      - "what (song|track|music) is (this|playing|this 1)"
      - "what is this (song|track)[ called]"
      - "what am i listening to"
    frame:
      cue: 'song|track|playing|listening|tune\b|sings?\b|singing|music|artist|band'
      asks: true
      allows: 'and(?= who)'
  - call: media.youtube
    refine: with_the_title
    patterns:
      - '(?:play|put on) (?!(?:it|that|this|something)\b)(?P<query>.+) (?:on|from) you ?tube'
  - call: media.seek
    refine: in_seconds
    patterns:
      - '(?:(?:skip|jump|go|seek|fast) (?P<way>ahead|forward|back)|rewind)(?: by)? (?P<length><<duration>>)'
  - call: media.seek
    args: { seconds: 30 }
    patterns: ['fast forward(?: (?:it|a (?:bit|little)|(?:the|this) (?:podcast|episode|song|track|audio ?book)))?']
  - call: media.seek
    args: { seconds: -30 }
    patterns: ['rewind(?: (?:it|a (?:bit|little)|(?:the|this) (?:podcast|episode|audio ?book)))?']
  - call: media.shuffle
    args: { mode: 'off' }
    patterns: ['(?:(?:turn|switch) )?(?:off shuffle|shuffle off)|(?:stop|disable) shuffl(?:e|ing)']
  - call: media.shuffle
    patterns: ['(?:(?:turn|switch|put|play|set) )?(?:(?:it |this )?(?:on|to) (?:shuffle|random)|shuffle on)|random (?:play|mode)(?: on)?|(?:enable )?shuffle(?: mode| it| them| this| (?:this |the )?(?:play ?list|album|queue|songs|tracks))?']
  - call: media.repeat
    args: { mode: 'off' }
    patterns: ['(?:(?:turn|switch) )?(?:off repeat|repeat off)|stop (?:repeating|looping)(?: <<this_track>>)?']
  - call: media.repeat
    args: { mode: track }
    patterns: ['(?:repeat|loop|keep repeating) <<this_track>>', '(?:put|play) (?:<<this_track>>|this|it) on (?:repeat|(?:a )?loop)', 'loop (?:this|it)']
  - call: media.repeat
    patterns: ['(?:turn |switch |set )?(?:(?:on|to) repeat|repeat on)|(?:repeat|loop) (?:all|(?:this |the )?(?:whole )?(?:play ?list|album|queue))']
  - call: media.restart
    patterns:
      - '(?:(?:play|repeat|start) <<this_track>> (?:again|over|from the (?:beginning|start))|(?:restart|replay) (?:<<this_track>>|the podcast)|play it again|go back to the (?:beginning|start))'
  - call: media.next
    patterns: ['(?:(?:play|go to|skip to|move (?:on )?to|jump to|start|switch to) )?(?:the )?next (?:podcast|episode|chapter)(?: (?:of|in) (?:the|this) (?:podcast|audio ?book|book))?']
  - call: media.previous
    patterns: ['(?:(?:play|go (?:back )?to|skip to|move to) )?(?:the )?previous (?:podcast|episode|chapter)', '(?:go )?back (?:1|an?|to the last) (?:podcast|episode|chapter)']
  - call: media.play
    tried: first
    written: ['(?:please )?(?:play|follow|subscribe to) the podcast(?: at)? (?P<query>https?://\S+?)\.?']
    args: { kind: podcast }
  - call: media.play
    tried: last
    refine: with_what_to_play
    patterns:
      - '<<sorry>><<play_me>> (?P<query>.+)'
      - 'put (?P<query>(?:some|my|the) .*(?:music|radio|play ?list|podcast|album)|.+ (?:rock|jazz|pop|music)) on'
      - '(?P<resumes>resume|continue|go on with|carry on with|keep (?:playing|reading)|start reading|read(?: me)?(?=.* audio ?book))(?: playing| listening to| reading)? (?P<query>.*(?:podcast|book|play ?list).*)'
      - '(?P<resumes>resume|start reading|continue reading) (?P<query>(?!.*\b(?:my|job|download|story|work|task|timer|alarm|reminder|heartbeat|tracking|subscription|account|writing|tips|format)\b).+)'
      - '(?:(?:turn|switch|get) )?(?P<query>(?:the |some )?(?:radio|fm|music|podcast|audio ?book))(?: on| going)?'
      - '(?P<query>(?:some )?(?:<<a_genre>>(?: music)?|(?:<<a_genre>>|local|talk) radio)|my (?:\w+ )?play ?list|(?:anything|something) by .+|radio (?:channel|station) .+)'
      - '(?:search for|find|look for) (?P<query>.+) and (?:play|start)(?: it)?'
      - '(?:set|tune|change|switch) the (?:radio|station) to (?P<station>.+)'
      - '(?P<resumes>read(?: me)?|unpause|pick up|(?:go )?back to) (?P<query>(?:my|the) (?:audio ?book|book|podcast)(?: (?:from )?where .+)?)'
      - '(?:keep|continue) (?P<resumes>reading)'
      - 'audio ?book (?:play|resume|start) (?P<book>.+)'
      - '(?P<resumes>resume|continue) (?:this |the |my )?playback (?:in|of|from) (?P<query>.*audio ?book.*)'
      - '(?:(?:i want|i''d like|how about|give me) )?(?P<query>some music)'
  - call: media.status
    gist:
      cue: 'song|track|artist|band|album|singer|sings|singing|music|tune|musical group|(?<=is )playing'
      words: name named called title who whose playing played listening hearing by group musical performing performs sang current radio piece
      unless: '^(?!.*\b(?:this|that|playing|current|listening|song name|the song$))|^(?:i |you|play|get|find|give me an?|put)|keep track|on my|genre|about|like|lyrics|year|when|tonight|near|next|save|rate'
      spare: 1
  - call: media.pause
    patterns: ['(?:pause|stop|turn off|switch off) (?:the |my |this )?(?:audio ?book|book|radio|podcast|episode|play ?list|music)', 'pause the audio']
  - call: media.next
    gist:
      cue: 'next'
      words: podcast podcasts episode song track chapter play skip go move jump start forward listen 1 list playlist queue this switch change continue series fast begin
        ahead available file audio part
      unless: '^(?!.*\b(?:podcast|episode|track)\b)|^(?:what|when|is|which|how|tell|show)'
  - call: media.previous
    patterns: ['(?:replay|repeat|play) the (?:last|previous) (?:song|track)(?: again)?']
  - call: media.next
    patterns: ['(?:can i )?(?:hear|play|have) the (?:song|track) after this(?: 1)?', '(?:change|skip) this (?:song|track) (?:it|this|i) .+', 'skip (?:this|the) podcast|play next']
  - call: media.status
    patterns: ['(?:(?:nice|cool|good|great|i (?:like|love) this) )(?:song|tune|track) (?:what is it(?: called)?|who is it)', 'who is (?:singing|the (?:artist|singer|band)|this by)|(?:song|track) (?:info|title|name)|what is on the radio|tell me about (?:this|the current) (?:song|track)', 'i need (?:this song(?:''s)? (?:title|name)|the (?:title|name) of this song)']
  - call: media.play
    args: { kind: anything }
    patterns: ['start (?:some |my )?music']
  - call: media.play
    missing: [query]
    question: Which station?
    args: { kind: radio }
    patterns: ['(?:change|switch) (?:the )?(?:radio )?station|(?:next|another|(?:try )?a different) (?:radio )?station|(?:change|next) (?:the )?radio channel']
  - call: media.previous
    gist:
      cue: 'previous'
      words: podcast podcasts episode song track chapter play skip go move jump back rewind listen 1 switch again
      unless: '^(?!.*\b(?:podcast|episode|track|chapter)\b)|^(?:what|when|is|which|how|tell|show)'
  - call: media.play
    args: { kind: podcast }
    gist:
      cue: 'podcasts?'
      words: play start resume continue listen open begin playing back saved favorite favourite subscribed my downloaded queue run turn listening was where left off again episode last rest keep
      unless: '^(?:what|when|is|are|which|how|tell|show|do|did)|(?<!left )off|list|all'
  - call: media.play
    args: { kind: podcast }
    patterns: ['(?:resume|continue|play)(?: playing)? my podcast']
examples:
  media.skip: |
    play the next track | go on to the next song | move on to the next one | i don't like this song skip it
    change the song | next track | play a different song | put on another song | switch to the next song
    skip ahead to the next track | jump to the next song | i want the next song | skip this one
    let me hear the next song | skip over this track | skip this song and play the next one | start the next song
    switch songs | change this track | i'm tired of this song go to the next | i hate this song next
    advance to the following track | skip forward a song | play the song after this, the next one | get to the next tune
    can we skip this song | i am ready for the next song | move to the next song on the playlist | skip the current song
    play whatever song is next | i don't want to hear this song skip to the next
    go forward to the next track in the queue | skip what is playing | this song is bad play the next
    go back to the last song | play the previous one | back to the previous track | return to the previous song
    listen to the next track | i hate this song change it
  media.hold: |
    pause what is playing | hold the music | stop this song | pause the song for a moment | halt playback
    put the music on pause | stop the music playing | resume what was playing | put the music back on | carry on playing
    continue with the song | start playing again | resume my music where it left off | turn the music back on
    unpause it
  media.status: |
    what is the name of this song | which track is playing | who sings this | who is singing this song
    what is this tune | tell me the name of the song that is playing | what song is on | what are we listening to
    what is playing at the moment | what is the title of this track | who is the artist of this song
    which band is this | identify this song | what's the current song | what music is on
    i want to know what song this is | do you know what this song is called | what is the song you are playing called
    which song is currently playing | what do they call this song | give me the title of the current song
    who is this song by | what song is that | what is this song and who sings it | tell me what is playing
    what is the song playing on the speaker | let me know which song this is | tell me this song's title
    what tune is on now | which song is it | i like this song what is it | what is the music i am hearing
    who is playing this song | what is this song named | do you recognise this song
