package checkpoint

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"duscode/backend/lazyregexp"
)

// Kind says what made a record.
type Kind string

// The kinds of record. All but Turn are actions of the user's, which the history lists.
const (
	Turn    Kind = "turn"
	Undo    Kind = "undo"
	Rewind  Kind = "rewind"
	Revert  Kind = "revert"
	Redo    Kind = "redo"
	Merge   Kind = "merge"
	Discard Kind = "discard"
)

// Header describes a record.
type Header struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Session string `json:"session,omitempty"`
	Time    int64  `json:"time"` // Unix milliseconds
	Summary string `json:"summary,omitempty"`
	// Worktree is the directory that was written to, unless that is the project itself.
	Worktree string `json:"worktree,omitempty"`
	// Reverses lists the ids of the records that this one reverts.
	Reverses []string `json:"reverses,omitempty"`
}

// Entry is one or more consecutive writes to a path.
type Entry struct {
	// Path is slash-separated and relative to the project, or starts with externalGitPath.
	Path          string
	Before, After Version
	// Uncertain marks a change that someone else may have made.
	Uncertain bool

	afterStamp fileStamp
}

// Record is what one turn, or one action of the user's, wrote.
type Record struct {
	Header
	// Entries are in the order in which they ended.
	Entries []Entry
	// Excluded lists the rebuildable directories that were written to and not recorded.
	Excluded []string
	// Remaining lists the paths that a restore had to leave as they were.
	Remaining []string

	// unfinished holds the old version of each path whose write has begun and not ended.
	unfinished map[string]Version
	// openSnapshot is the snapshot of an untraced command that has not ended.
	openSnapshot string
	// sinceSnapshot is the index of the first entry after openSnapshot.
	sinceSnapshot int
	modifiedAt    time.Time
}

// ErrExpired is returned for a record that has been cleaned up.
var ErrExpired = errors.New("its checkpoints are gone: they are kept for 30 days, or until the store reaches its size limit")

// storedPath keeps a name that is not UTF-8 intact in JSON.
type storedPath string

func (p storedPath) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(p))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (p *storedPath) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(`"` + string(text) + `"`)
	*p = storedPath(path)
	return err
}

// A record is stored as a journal: JSON lines, of which the first has the header.
type journalLine struct {
	Operation string     `json:"op"`
	Format    int        `json:"format,omitempty"`
	Header    *Header    `json:"header,omitempty"`
	Path      storedPath `json:"path,omitempty"`
	Before    Version    `json:"before,omitzero"`
	After     Version    `json:"after,omitzero"`
	Stamp     fileStamp  `json:"stamp,omitempty"`
	Uncertain bool       `json:"uncertain,omitempty"`
	Snapshot  string     `json:"snapshot,omitempty"`
}

// The values of journalLine.Operation.
const (
	headerOperation    = "header"
	beginOperation     = "begin"     // Path is about to be written, and Before is saved.
	endOperation       = "end"       // an Entry
	excludeOperation   = "exclude"   // Path is a rebuildable directory.
	remainingOperation = "remaining" // A restore left Path alone.
	snapshotOperation  = "snapshot"  // Snapshot is the state before an untraced command, or empty after the last.
)

const (
	journalSuffix = ".jsonl"
	// turnIDPrefix lets the history be listed without opening the far more numerous turns.
	turnIDPrefix = "turn-"
)

var validRecordID = lazyregexp.New(`^[a-z0-9-]{1,64}$`)

// FormatTurnID returns the id of the record for the turn that a session's event began.
func FormatTurnID(session string, seq int64) string {
	return fmt.Sprint(turnIDPrefix, session, "-", seq)
}

func (e Entry) toLine() journalLine {
	return journalLine{Operation: endOperation, Path: storedPath(e.Path), Before: e.Before, After: e.After, Stamp: e.afterStamp, Uncertain: e.Uncertain}
}

func (p *Project) getJournalPath(id string) string {
	return filepath.Join(p.directory, id+journalSuffix)
}

// readRecord does not recover from a crash. Project.Load does.
func readRecord(path string) (*Record, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrExpired
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	record := &Record{unfinished: map[string]Version{}, modifiedAt: info.ModTime()}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxJournalLineBytes)
	for lines.Scan() {
		var line journalLine
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			continue // A full disk or a crash cut the line short, so its write did not go ahead.
		}
		if line.Format > formatVersion {
			return nil, fmt.Errorf("a newer Duscode wrote %s (format %d): update Duscode", path, line.Format)
		}
		record.apply(line)
	}
	return record, lines.Err()
}

const maxJournalLineBytes = 16 << 20

func (r *Record) apply(line journalLine) {
	path := string(line.Path)
	switch line.Operation {
	case headerOperation:
		if line.Header != nil && r.ID == "" {
			r.Header = *line.Header
		}
	case beginOperation:
		if _, isOpen := r.unfinished[path]; !isOpen {
			r.unfinished[path] = line.Before
		}
	case endOperation:
		delete(r.unfinished, path)
		if line.Before != line.After || line.After.Hash == unreadableHash {
			r.Entries = append(r.Entries, Entry{path, line.Before, line.After, line.Uncertain, line.Stamp})
		}
	case excludeOperation:
		r.exclude(path)
	case remainingOperation:
		r.Remaining = append(r.Remaining, path)
	case snapshotOperation:
		r.openSnapshot, r.sinceSnapshot = line.Snapshot, len(r.Entries)
	}
}

// exclude also forgets the first files of a new directory, which were recorded before it could be recognised.
// An undo would otherwise remove a part of it.
func (r *Record) exclude(directory string) {
	if !slices.Contains(r.Excluded, directory) {
		r.Excluded = append(r.Excluded, directory)
	}
	first := slices.IndexFunc(r.Entries, func(entry Entry) bool { return entry.Path == directory })
	if first >= 0 && !r.Entries[first].Before.Exists() {
		r.Entries = slices.DeleteFunc(r.Entries, func(entry Entry) bool { return isWithin(entry.Path, directory) })
		r.sinceSnapshot = min(r.sinceSnapshot, len(r.Entries))
	}
}

// isWithin takes slash-separated paths.
func isWithin(path, directory string) bool {
	rest, found := strings.CutPrefix(path, directory)
	return found && (rest == "" || rest[0] == '/')
}

// OnlyPaths returns a copy of the record that has the entries of some paths.
func (r *Record) OnlyPaths(paths []string) *Record {
	sorted, filtered := slices.Sorted(slices.Values(paths)), *r
	filtered.Entries = slices.DeleteFunc(slices.Clone(r.Entries), func(entry Entry) bool {
		_, found := slices.BinarySearch(sorted, getDisplayName(entry.Path))
		return !found
	})
	return &filtered
}
