"""The store's tables. A migration's number is its place in the list, so add new ones at the end and edit none.

Times are seconds since 1970 by the tracker's clock. Statements are split at semicolons.
"""

MIGRATIONS = [
    """
    CREATE TABLE trackers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,               -- survives a renaming
        label TEXT NOT NULL,
        web TEXT,                               -- how its threads' URLs begin
        generation INTEGER NOT NULL DEFAULT 1,  -- goes up when a refresh begins
        mark INTEGER,                           -- no walk has looked at changes after this
        comments_from INTEGER,                  -- the feed of comments was read from here
        comments_to INTEGER,                    -- to here
        synced_at INTEGER
    );
    CREATE TABLE names (
        site TEXT NOT NULL,
        scope TEXT NOT NULL,
        tracker INTEGER NOT NULL REFERENCES trackers ON DELETE CASCADE,
        PRIMARY KEY (site, scope)
    );
    CREATE TABLE walks (
        tracker INTEGER NOT NULL REFERENCES trackers ON DELETE CASCADE,
        state TEXT NOT NULL,
        since INTEGER NOT NULL,
        reached INTEGER,
        cursor TEXT,
        PRIMARY KEY (tracker, state, since)
    );
    CREATE TABLE threads (
        number INTEGER PRIMARY KEY,
        tracker INTEGER NOT NULL REFERENCES trackers ON DELETE CASCADE,
        id TEXT NOT NULL,
        generation INTEGER NOT NULL,            -- in which it was last listed, or 0 if it was fetched alone
        updated INTEGER,
        is_closed INTEGER,
        stamp TEXT NOT NULL,
        comment_count INTEGER,
        pending TEXT,                           -- JSON that the rest is fetched by, or null once it is whole
        skipped TEXT NOT NULL DEFAULT '{}',
        project TEXT,
        url TEXT,
        record TEXT,                            -- null for a pull request, or until there is text
        UNIQUE (tracker, id)
    );
    CREATE INDEX threads_by_time ON threads (tracker, updated, generation);
    CREATE INDEX threads_by_url ON threads (url);
    CREATE TABLE comments (
        tracker INTEGER NOT NULL REFERENCES trackers ON DELETE CASCADE,
        thread TEXT NOT NULL,                   -- the feed also brings comments on threads that are not listed yet
        id INTEGER NOT NULL,
        generation INTEGER NOT NULL,
        url TEXT,
        record TEXT NOT NULL,
        PRIMARY KEY (tracker, thread, id)
    );
    CREATE TABLE analyses (
        thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
        model TEXT NOT NULL,
        text_key BLOB NOT NULL,
        results TEXT NOT NULL,
        PRIMARY KEY (thread, model)
    )
    """,
    # The server's own records. None refers to a tracker, so that clearing the store leaves them.
    # Times that end in _at are by this machine's clock.
    """
    CREATE TABLE deliveries (
        id TEXT PRIMARY KEY,
        repository TEXT NOT NULL,               -- as the settings name it, in lower case
        issue INTEGER NOT NULL,
        is_swept INTEGER NOT NULL,              -- a sweep found it, and no webhook
        received_at REAL NOT NULL,
        due_at REAL NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0,
        done_at REAL
    );
    CREATE INDEX deliveries_by_state ON deliveries (done_at, repository, issue);
    CREATE TABLE sweeps (
        repository TEXT NOT NULL,
        applies INTEGER NOT NULL,
        watched_since INTEGER NOT NULL,         -- a request that was opened after this is new
        swept_to INTEGER NOT NULL,
        min_demand INTEGER,                     -- the threshold at the last sweep
        swept_at INTEGER,
        PRIMARY KEY (repository, applies)
    );
    CREATE TABLE alerted (
        repository TEXT NOT NULL,
        issue INTEGER NOT NULL,
        PRIMARY KEY (repository, issue)
    );
    CREATE TABLE outbox (
        id INTEGER PRIMARY KEY,
        repository TEXT NOT NULL,
        issue INTEGER NOT NULL,
        target INTEGER NOT NULL,                -- its place among the URLs, which are secret
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        raised_at REAL NOT NULL,
        due_at REAL NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0
    )
    """,
    # Earlier copies lack what trackers state, so each is fetched again. Those that a token made may hold private
    # threads with no mark on them, and become the copies that only --include-private reads.
    """
    ALTER TABLE trackers ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE trackers ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;  -- threads that it counts and did not list
    ALTER TABLE trackers ADD COLUMN team TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE trackers ADD COLUMN team_at INTEGER;
    ALTER TABLE threads ADD COLUMN checked INTEGER;                     -- when its votes were read
    ALTER TABLE threads ADD COLUMN links TEXT NOT NULL DEFAULT '{}';    -- fields that take a request of their own
    ALTER TABLE threads ADD COLUMN linked INTEGER;                      -- when those were read
    UPDATE trackers SET is_outdated = 1;
    UPDATE threads SET stamp = '';
    UPDATE names SET site = site || ' with private'
        WHERE tracker IN (SELECT id FROM trackers WHERE key LIKE '% signed in');
    UPDATE trackers SET key = key || ' with private' WHERE key LIKE '% signed in';
    UPDATE threads SET record = json_set(record, '$.author',
        substr(json_extract(record, '$.author'), 1, instr(json_extract(record, '$.author'), '@') - 1))
        WHERE url LIKE '%/show_bug.cgi?%' AND json_extract(record, '$.author') LIKE '%_@%';
    UPDATE comments SET record = json_set(record, '$.author',
        substr(json_extract(record, '$.author'), 1, instr(json_extract(record, '$.author'), '@') - 1))
        WHERE url LIKE '%/show_bug.cgi?%' AND json_extract(record, '$.author') LIKE '%_@%'
    """,
    """
    CREATE TABLE held_alerts (                  -- those that a single run of the bot could not send
        repository TEXT NOT NULL,
        issue INTEGER NOT NULL,
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        targets TEXT NOT NULL,                  -- their places, as JSON
        is_claimed INTEGER NOT NULL,
        PRIMARY KEY (repository, issue)
    )
    """,
    # They quoted their threads. The cache, a file of its own, has their successors.
    """
    PRAGMA secure_delete = ON;
    DROP TABLE analyses
    """,
]
