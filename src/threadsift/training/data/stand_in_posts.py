"""Stand-ins for opening posts, which keep a kind alive while a tracker that lacks it is learned."""

import random
from collections.abc import Sequence
from dataclasses import replace

from threadsift.core.labels import Kind
from threadsift.training.data.examples import Example

_TITLE_LENGTHS = range(21, 200)
_MOST_QUESTIONS = 150
_MOST_STATEMENTS = 450
_LONGEST_BODY = 3

# A line holds a title, and after the bar its body.
_POSTS = {
    Kind.FEATURE: """
        Add a dark theme | The white background is tiring at night. It would be great to have a dark option.
        Support exporting to CSV | We need the figures in a spreadsheet. Please add an export.
        Allow the timeout to be configured | It is fixed at 30 seconds, which is too short for us.
        Keyboard shortcut for search | I would like to open the search without the mouse.
        Provide an async API | A blocking call is hard to use from our server. Could you offer an async one?
        Option to hide archived items |
        Support for ARM builds | More and more of our machines are ARM. Official binaries would help a lot.
        Let plugins register their own commands | At the moment there is no hook for this.
        Show progress during long imports | A progress bar would tell users that it has not hung.
        Make the cache pluggable | I propose an interface, so that one can use Redis instead of files.
        Single sign-on | Our company requires SAML. Is there any plan to support it?
        Speed up the first start | Loading modules lazily should cut the time in half.
    """,
    Kind.BUG: """
        Crash when opening an empty file | The program exits with a segmentation fault. It should show an empty page.
        Login fails after the upgrade | Since 2.4 I get a 500 error. It worked in 2.3.
        NullPointerException in the parser | It is thrown when the header is missing.
        Wrong total in the report | The sum ignores the last row. Expected 30, got 20.
        Memory leak in the worker | Memory grows until the process is killed.
        Save button does nothing |
        Dates are off by one day | This happens in time zones west of UTC.
        Build fails on Windows | The compiler cannot find a header. Linux is fine.
        Deadlock when two clients write at once | Both threads wait for ever. A test case is attached.
        Settings are lost on restart | I change the font, restart, and it is back to the default.
        Text overlaps the icon on small screens | See the screenshot.
        Uploads hang at 99% | No error is shown, and the file never arrives.
    """,
    Kind.QUESTION: """
        How do I change the default port? | I looked through the docs and could not find it. Thanks in advance.
        How to run it behind a proxy | I am new to this. Can someone show me an example?
        What is the difference between the two modes? | I do not understand when to use which.
        Where are the logs stored? |
        Is it thread safe? | I want to share one client between workers. Is that OK, or do I need one for each?
        Which version works with Java 17? | I am not sure which one I should install.
        Can I use this in a commercial product? | I have a question about the licence.
        Best way to handle large files | We have about 50 GB of data. What do you recommend?
        Need help with the configuration | I am trying to connect to my database. What am I doing wrong?
        Why does the function return a list? | Just curious about the design. Could you explain?
        What does this warning mean? | Everything seems to work. Should I worry about it?
        Question about the retry logic | Does it retry on timeouts too, or only on server errors?
        How can I get the current user in a plugin? | I tried the session object. Any pointers would be appreciated.
        Is this project still maintained? | I was wondering, as the last release was two years ago.
        Using my own data | Hi, thanks for the great work. How should I format my files?
        When is the next release? | Is there a date for it?
        Does it work offline? | I would like to know before I set it up.
        Migrating from version 1 | Has anyone done this? What steps do I have to take?
        Confused about the cache setting | Is the size in bytes or in entries?
        How to call it from Python? | Sorry if this is a basic question. I cannot figure out how to pass the options.
    """,
    Kind.OTHER: """
        Release 3.2.0 | Tag the commit, write the notes and publish the packages.
        Bump lodash from 4.17.20 to 4.17.21 |
        Move CI to GitHub Actions | The old service is shutting down.
        Fix typos in the README | There are a few spelling mistakes in the install section.
        Update the copyright year | The headers still have last year's.
        Meeting notes, 12 March | We talked about the roadmap and agreed to meet again next week.
        Thank you! | Just wanted to say that this project is great.
        test | Please ignore this issue.
        Tracking issue for the 2.0 milestone | This lists the remaining work.
        Looking for maintainers | I no longer have time for this project. Get in touch if you want to help.
        Dependency dashboard | This issue lists pending updates.
        Rename the master branch to main | Links and scripts have to be updated too.
        Add a licence file | The repository has none.
        Write unit tests for the parser | Coverage of this module is low.
        Remove unused imports and dead code | A cleanup, with no change in behaviour.
        Update the changelog | The last two releases are missing.
        Set up a linter | Run it on each pull request, and reformat the code once.
        Announcement: we have moved | Development goes on in the new repository.
        Update the documentation for the new release | Some pages and screenshots are out of date.
        Refactor the test helpers | They are duplicated in three places, and should be moved to one module.
    """,
}


def passages_as_posts(examples: Sequence[Example], seed: int) -> list[Example]:
    """Unlabelled posts cut from bodies and comments. Many ask a question or name a chore in the team's words."""
    rng = random.Random(seed)
    passages = []
    for example in examples:
        units = [unit for unit in example.units if unit.part != "title" and not unit.segment.is_heading]
        for place, first in enumerate(units):
            if len(first.segment.masked) in _TITLE_LENGTHS:
                following = units[place + 1 : place + 1 + rng.randint(0, _LONGEST_BODY)]
                passages.append([first, *(unit for unit in following if unit.part == first.part)])
    rng.shuffle(passages)
    questions = [passage for passage in passages if "?" in passage[0].segment.masked]
    statements = [passage for passage in passages if "?" not in passage[0].segment.masked]
    posts = (
        [replace(unit, part=0 if place else "title", by_opener=True) for place, unit in enumerate(passage)]
        for passage in questions[:_MOST_QUESTIONS] + statements[:_MOST_STATEMENTS]
    )
    return [Example("", units, None, [()] * len(units), [None] * len(units)) for units in posts]


def made_up_posts(kind: Kind) -> list[tuple[str, str]]:
    """Titles and bodies."""
    parted = (line.partition("|") for line in _POSTS[kind].strip().splitlines())
    return [(title.strip(), body.strip()) for title, _, body in parted]
