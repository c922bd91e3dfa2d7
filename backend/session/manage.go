package session

import (
	"database/sql"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Hit is a session that a search found, with the words around the match.
type Hit struct {
	Info
	Excerpt string `json:"excerpt"`
}

const hitsAtMost = 50

// Search finds the sessions whose title or messages hold a text, in any case and any script, the latest first.
func (s *Store) Search(text string) ([]Hit, error) {
	pattern := []rune{'*'}
	for _, letter := range text {
		switch lower, upper := unicode.ToLower(letter), unicode.ToUpper(letter); {
		case lower != upper, strings.ContainsRune("*?[", letter):
			pattern = append(pattern, '[', lower, upper, ']')
		default:
			pattern = append(pattern, letter)
		}
	}
	hits, around := []Hit{}, regexp.MustCompile(`(?i).{0,60}`+regexp.QuoteMeta(text)+`.{0,120}`)
	err := s.each(func(row *sql.Rows) error {
		var hit Hit
		err := row.Scan(&hit.ID, &hit.Project, &hit.Title, &hit.Updated, &hit.Worktree, &hit.Excerpt)
		hit.Excerpt = around.FindString(hit.Excerpt)
		hits = append(hits, hit)
		return err
	}, `SELECT * FROM (SELECT *, coalesce((SELECT data ->> 'text' FROM events WHERE session = id AND type IN ('user', 'assistant') AND data ->> 'text' GLOB ?1), '') AS found
		FROM (`+selectInfo+`WHERE title != '' ORDER BY updated DESC)) WHERE found != '' OR title GLOB ?1 LIMIT ?2`, string(pattern)+"*", hitsAtMost)
	return hits, err
}

var blobHash = regexp.MustCompile(`[0-9a-f]{64}`)

// Delete erases a session, with the images and outputs that no other has. Only what it cost stays, for the usage page and the day's cap.
func (l *Log) Delete() error {
	own := map[string]bool{}
	note := func(present bool) func(*sql.Rows) error {
		return func(row *sql.Rows) error {
			var data sql.RawBytes
			err := row.Scan(&data)
			for _, hash := range blobHash.FindAll(data, -1) {
				if present {
					own[string(hash)] = true
				} else {
					delete(own, string(hash))
				}
			}
			return err
		}
	}
	const withBlobs = `SELECT data FROM events WHERE (data ->> 'images' IS NOT NULL OR data ->> 'full' IS NOT NULL OR data ->> 'memo' IS NOT NULL) AND session `
	err := l.store.each(note(true), withBlobs+"= ?", l.id)
	if err == nil && len(own) > 0 {
		err = l.store.each(note(false), withBlobs+"!= ?", l.id)
	}
	if err != nil {
		return err
	}
	hashes, _ := json.Marshal(own)
	_, err = l.store.write(false, `PRAGMA secure_delete = ON; BEGIN IMMEDIATE;
		INSERT INTO sessions (id, project, created) VALUES ('spent-' || ?, '', 0);
		INSERT INTO events SELECT 'spent-' || session, seq, time, 'charge', json_object('model', data ->> 'model', 'spend', data -> 'spend')
			FROM events WHERE session = ? AND data ->> 'spend' IS NOT NULL;
		DELETE FROM sessions WHERE id = ?;
		DELETE FROM blobs WHERE hash IN (SELECT key FROM json_each(?));
		COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`, l.id, l.id, l.id, string(hashes))
	if err != nil {
		_, _ = l.store.write(false, "ROLLBACK")
	}
	return err
}

// Fork starts a session with this one's conversation from before an event, or with all of it if before is 0.
// It is as tainted, can rewind the same changes, and has its own spend and grants.
func (l *Log) Fork(before int64, title string) (*Log, error) {
	fork, err := l.store.Create(l.project)
	if err != nil {
		return nil, err
	}
	state := l.State()
	start := Event{Type: Configured, Model: state.Model, Mode: state.Mode, Untrusted: state.Untrusted, Worktree: state.Worktree}
	if state.Tainted {
		start.Source = "the session that it was forked from"
	}
	for _, event := range append([]Event{start}, l.copyEvents(before)...) {
		if err := fork.Append(event); err != nil {
			return nil, err
		}
	}
	// A message that steers is sent in the middle of a turn, which would otherwise look interrupted.
	if fork.State().MidTurn {
		if err := fork.Append(Event{Type: End, Status: Done, Origin: l.id}); err != nil {
			return nil, err
		}
	}
	return fork, l.store.Rename(fork.id, title)
}

func (l *Log) copyEvents(before int64) (copies []Event) {
	events := l.After(0)
	isLive := map[int64]bool{}
	for _, event := range Live(events) {
		isLive[event.Seq] = true
	}
	for _, event := range events {
		if before != 0 && event.Seq >= before {
			break
		}
		recordID := event.GetRecordID()
		switch {
		case recordID != "" && (event.Type == Rewind || !isLive[event.Seq]): // Its writes stand, though the chat no longer shows them.
			event = Event{Type: Checkpoint, Status: Done}
		case !isLive[event.Seq], slices.Contains([]Type{Configured, Rewind, Kept, Reverted, Charge}, event.Type):
			continue
		}
		event.Record, event.Origin = recordID, l.id
		event.Span, event.Spend, event.Grants, event.Undo = nil, nil, nil, nil
		copies = append(copies, event)
	}
	return copies
}

// MoveProject gives the sessions of a project to another directory. Logs that are loaded keep the old one.
func (s *Store) MoveProject(from, to string) error {
	_, err := s.write(false, "UPDATE sessions SET project = ? WHERE project = ?", to, from)
	return err
}

// ListSpanEvents returns, in order, the events with a Span of all sessions in a worktree, or with "" in the project itself.
func (s *Store) ListSpanEvents(project, worktree string) (events []Event, err error) {
	err = s.eachEvent(func(event Event) { events = append(events, event) }, `SELECT data FROM events
		WHERE type IN ('checkpoint', 'rewind') AND data ->> 'span' IS NOT NULL AND session IN (
			SELECT id FROM sessions JOIN events ON session = id AND seq = 1 WHERE project = ? AND coalesce(data ->> 'worktree', '') = ?
		) ORDER BY session, seq`, project, worktree)
	return events, err
}

// FindWorktreeProject returns the project that a session's worktree belongs to, or "".
func (s *Store) FindWorktreeProject(worktree string) (project string, err error) {
	err = s.each(func(row *sql.Rows) error { return row.Scan(&project) },
		"SELECT project FROM sessions JOIN events ON session = id AND seq = 1 WHERE data ->> 'worktree' = ? LIMIT 1", worktree)
	return project, err
}
