# Media players, and YouTube.
precedence: 110
expansion_rules:
  track: "(song|track|video|episode|1)"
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
