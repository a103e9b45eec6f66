"""English words that are too common to say what a text is about."""

_WORDS = """
a an the this that these those each every either neither some any no all both another other others
such much many more most few less least several own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one
who whom whose which what whatever whoever when whenever where wherever why how
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would
about above across after against along among around as at before behind below beside besides between
beyond by down during except for from in inside into near of off on onto out outside over per since
through throughout till to toward towards under until up upon via with within without
and but or nor so yet although though because if unless whereas whether while than
again almost already also always else enough even ever here however indeed just never not now often
once only otherwise perhaps quite rather still then there therefore thus together too very well
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
she'll it's they're they've they'd they'll that's there's what's let's
isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't
shouldn't mustn't
"""
STOP_WORDS = frozenset(_WORDS.split())
