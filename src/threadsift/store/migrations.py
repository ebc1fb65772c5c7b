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
]
