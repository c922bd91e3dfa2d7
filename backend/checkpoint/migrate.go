package checkpoint

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // the driver for format 1
)

// Format 1 was one SQLite database for each project, with a key file beside it. It compared the whole project before
// and after a turn, and kept the differences as numbered rows. The session's events name the rows of each turn.

// Span is a range of format 1's rows: those after From, up to and including To. With no To, a crash left it open.
type Span struct {
	From int64 `json:"from"`
	To   int64 `json:"to,omitempty"`
	// Late says that it was closed only after a crash.
	Late bool `json:"late,omitempty"`
}

// SpanRecord says which record a span becomes.
type SpanRecord struct {
	Header
	Span Span
}

// format1Suffixes follow the name of a project's files, and the database's own comes first.
var format1Suffixes = []string{".db", ".db-wal", ".db-shm", ".key", ".db.lock"}

func (p *Project) getFormat1Name(worktree string) string {
	if worktree == "" {
		worktree = p.path
	}
	return filepath.Join(p.store.directory, hashPath(worktree))
}

// NeedsMigration reports whether a worktree, or with "" the project, has checkpoints in format 1.
func (p *Project) NeedsMigration(worktree string) bool {
	_, err := os.Stat(p.getFormat1Name(worktree) + ".db")
	return err == nil
}

// Migrate converts the spans of all sessions of a worktree, or with "" of the project, and then deletes the database.
// If it is interrupted, it can be run again.
func (p *Project) Migrate(ctx context.Context, worktree string, spans []SpanRecord) error {
	name := p.getFormat1Name(worktree)
	lock := flock.New(name + ".db.lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if !p.NeedsMigration(worktree) {
		return nil
	}
	reader, err := openFormat1(name)
	if err == nil {
		for _, span := range spans {
			if err == nil {
				span.Worktree = worktree
				err = p.migrateSpan(ctx, reader, span)
			}
		}
		err = errors.Join(err, reader.database.Close())
	}
	if err != nil {
		return fmt.Errorf("the checkpoints in %s.db could not be converted (%w). Move that file away to go on without them", name, err)
	}
	removeFormat1(name)
	return nil
}

func removeFormat1(name string) {
	for _, suffix := range format1Suffixes {
		_ = os.Remove(name + suffix)
	}
}

type format1Reader struct {
	database *sql.DB
	cipher   cipher.AEAD
}

func openFormat1(name string) (reader format1Reader, err error) {
	secret, err := os.ReadFile(name + ".key")
	if err != nil {
		return reader, err
	}
	key := sha256.Sum256(secret)
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return reader, err
	}
	if reader.cipher, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return reader, err
	}
	reader.database, err = sql.Open("sqlite3", "file:"+(&url.URL{Path: filepath.ToSlash(name + ".db")}).EscapedPath())
	return reader, err
}

func (p *Project) migrateSpan(ctx context.Context, reader format1Reader, span SpanRecord) error {
	entries, err := reader.readEntries(ctx, span.Span)
	if err != nil {
		return err
	}
	if span.Span.To == 0 {
		unrecorded, err := p.listUnrecordedChanges(ctx, reader, span.Worktree)
		if err != nil {
			return err
		}
		entries = append(entries, unrecorded...)
	}
	var lines []journalLine
	for _, entry := range entries {
		line := entry.toLine()
		if isOmittedDirectory(entry.Before) || isOmittedDirectory(entry.After) {
			line = journalLine{Operation: excludeOperation, Path: storedPath(entry.Path)}
		}
		lines = append(lines, line)
		for _, version := range []Version{entry.Before, entry.After} {
			if err := p.store.migrateContent(ctx, reader, version); err != nil {
				return err
			}
		}
	}

	journalPath := p.getJournalPath(span.ID)
	removeOwner(journalPath)
	journal, err := p.createJournal(span.Header)
	if err != nil {
		return err
	}
	defer journal.close()
	return journal.append(lines...)
}

func isOmittedDirectory(version Version) bool {
	return version.Hash == unreadableHash && version.Mode.IsDir()
}

func (r format1Reader) readEntries(ctx context.Context, span Span) (entries []Entry, err error) {
	end := span.To
	if end == 0 {
		end = math.MaxInt64
	}
	rows, err := r.database.QueryContext(ctx,
		"SELECT path, old_hash, old_mode, new_hash, new_mode FROM changes WHERE point > ? AND point <= ? AND path != '' ORDER BY point", span.From, end)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		entry := Entry{Uncertain: span.Late || span.To == 0}
		if err := rows.Scan(&entry.Path, &entry.Before.Hash, &entry.Before.Mode, &entry.After.Hash, &entry.After.Mode); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, rows.Err()
}

// listUnrecordedChanges compares the files with the last state that the database saw, which a crashed turn has changed.
func (p *Project) listUnrecordedChanges(ctx context.Context, reader format1Reader, worktree string) (entries []Entry, err error) {
	known, err := reader.readListings(ctx)
	if err != nil {
		return nil, err
	}
	scope, err := p.openScope(worktree)
	if err != nil {
		return nil, nil //nolint:nilerr // The directory is gone, and with it what there was to undo.
	}
	defer scope.close()
	detector := newRebuildableDetector(ctx, scope)
	err = scope.walk(".", func(path string, isDirectory bool) (bool, error) {
		before, file := known[path], scope.locate(path)
		delete(known, path)
		if before.Hash == unreadableHash || isDirectory && !before.Exists() && detector.isRebuildable(path) {
			return false, nil
		}
		if after := file.readVersion(file.stat()); after != before {
			entries = append(entries, Entry{Path: path, Before: before, After: after, Uncertain: true})
		}
		return true, ctx.Err()
	})
	for path, before := range known {
		entries = append(entries, Entry{Path: path, Before: before, Uncertain: true})
	}
	return entries, err
}

// readListings decodes, for each entry of each directory: name, NUL, hash, NUL, and a little-endian mode and stamp.
func (r format1Reader) readListings(ctx context.Context) (map[string]Version, error) {
	rows, err := r.database.QueryContext(ctx, "SELECT path, listing FROM folders")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	const numberBytes = 4 + 8
	versions := map[string]Version{}
	for rows.Next() {
		var directory, listing string
		if err := rows.Scan(&directory, &listing); err != nil {
			return nil, err
		}
		for fields := strings.SplitN(listing, "\x00", 3); len(fields) == 3 && len(fields[2]) >= numberBytes; {
			versions[joinPath(directory, fields[0])] = Version{fields[1], fs.FileMode(binary.LittleEndian.Uint32([]byte(fields[2][:4])))}
			fields = strings.SplitN(fields[2][numberBytes:], "\x00", 3)
		}
	}
	return versions, rows.Err()
}

// migrateContent is not held to the size limit, since the database that is deleted afterwards is as large.
func (s *Store) migrateContent(ctx context.Context, reader format1Reader, version Version) error {
	if !version.HasContent() || s.reuseBlob(version.Hash) {
		return nil
	}
	var sealed []byte
	err := reader.database.QueryRowContext(ctx, "SELECT data FROM contents WHERE hash = ?", version.Hash).Scan(&sealed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := reader.cipher.Open(sealed[:0], nil, sealed, []byte(version.Hash))
	if err != nil {
		return err
	}
	s.addUsage(int64(len(content)))
	_, err = s.writeBlob(ctx, bytes.NewReader(content), int64(len(content)))
	return err
}

// cleanUpFormat1 deletes the databases in which everything has expired, and returns the size of the others.
func (s *Store) cleanUpFormat1() (size int64) {
	entries, _ := os.ReadDir(s.directory)
	for _, entry := range entries {
		name, isDatabase := strings.CutSuffix(filepath.Join(s.directory, entry.Name()), ".db")
		isRecent := func(suffix string) bool {
			info, err := os.Stat(name + suffix)
			return err == nil && time.Since(info.ModTime()) < Retention
		}
		if isDatabase && !isRecent(".db") && !isRecent(".db-wal") {
			removeFormat1(name)
		} else if info, err := entry.Info(); isDatabase && err == nil {
			size += info.Size()
		}
	}
	return size
}
