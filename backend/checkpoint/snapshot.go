package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A snapshot is a tree of listings, each stored as a blob, so that an unchanged directory costs nothing.
// Its top listing has an entry for the project, named ".", and one for an external git directory.

// maxSnapshotEntries bounds the time and memory of one snapshot.
const maxSnapshotEntries = 1_000_000

var errTooManyFiles = fmt.Errorf("the project has more than %d files", maxSnapshotEntries)

type listingEntry struct {
	name    string
	version Version
	stamp   fileStamp
	// listing is the hash of a directory's own listing. It is empty for a rebuildable one.
	listing string
}

func (e listingEntry) isRebuildable() bool { return e.version.Mode.IsDir() && e.listing == "" }

// encodeListing writes each entry's name, hash and listing, each followed by NUL, and then its mode and stamp.
func encodeListing(entries []listingEntry) (data []byte) {
	for _, entry := range entries {
		for _, text := range []string{entry.name, entry.version.Hash, entry.listing} {
			data = append(append(data, text...), 0)
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(entry.version.Mode))
		data = binary.LittleEndian.AppendUint64(data, uint64(entry.stamp))
	}
	return data
}

func decodeListing(data []byte) (entries []listingEntry) {
	const numberBytes = 4 + 8
	for {
		texts := bytes.SplitN(data, []byte{0}, 4)
		if len(texts) < 4 || len(texts[3]) < numberBytes {
			return entries
		}
		mode, stamp := binary.LittleEndian.Uint32(texts[3]), binary.LittleEndian.Uint64(texts[3][4:])
		entries = append(entries, listingEntry{string(texts[0]), Version{string(texts[1]), fs.FileMode(mode)}, fileStamp(stamp), string(texts[2])})
		data = texts[3][numberBytes:]
	}
}

// readListing returns nothing for the hash "", and for a listing that is gone.
func (s *Store) readListing(hash string) []listingEntry {
	if hash == "" {
		return nil
	}
	data, err := s.readContent(Version{Hash: hash}, math.MaxInt64)
	if err != nil {
		return nil
	}
	return decodeListing(data)
}

func findEntry(entries []listingEntry, name string) listingEntry {
	index, found := slices.BinarySearchFunc(entries, name, func(entry listingEntry, name string) int { return cmp.Compare(entry.name, name) })
	if !found {
		return listingEntry{}
	}
	return entries[index]
}

// lookUpSnapshot returns what a snapshot has at a path. isCovered is false within a rebuildable directory.
func (s *Store) lookUpSnapshot(snapshot, path string) (version Version, isCovered bool) {
	top := "."
	if rest, isExternal := strings.CutPrefix(path, externalGitPath+"/"); isExternal {
		top, path = externalGitPath, rest
	}
	entry := findEntry(s.readListing(snapshot), top)
	for name := range strings.SplitSeq(path, "/") {
		if entry.isRebuildable() {
			return Version{}, false
		}
		entry = findEntry(s.readListing(entry.listing), name)
	}
	return entry.version, true
}

// scan takes one snapshot.
type scan struct {
	ctx      context.Context
	store    *Store
	scope    *scope
	detector *rebuildableDetector
	beganAt  time.Time
	workers  chan struct{}

	entryCount atomic.Int64
	mu         sync.Mutex
	// unsavedErr is the first reason why a file could not be saved.
	unsavedErr error
	// fatalErr makes the whole snapshot unusable.
	fatalErr error
}

// takeSnapshot reads only the files that differ from a previous snapshot, which may be "".
// It returns a snapshot together with an error if only some files could not be saved.
func (s *Store) takeSnapshot(ctx context.Context, scope *scope, detector *rebuildableDetector, previous string) (string, error) {
	c := &scan{ctx: ctx, store: s, scope: scope, detector: detector, beganAt: time.Now(), workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	previousTop := s.readListing(previous)
	var top []listingEntry
	for _, name := range []string{".", externalGitPath} {
		if scope.canLocate(name) {
			top = append(top, listingEntry{name: name, listing: c.scanDirectory(name, findEntry(previousTop, name).listing)})
		}
	}
	snapshot := c.saveListing(top)
	if err := cmp.Or(ctx.Err(), c.fatalErr); err != nil {
		return "", err
	}
	return snapshot, c.unsavedErr
}

func (c *scan) setError(field *error, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*field = cmp.Or(*field, err)
}

func (c *scan) saveListing(entries []listingEntry) string {
	version, err := c.store.saveContent(c.ctx, encodeListing(entries), 0)
	c.setError(&c.fatalErr, err)
	return version.Hash
}

// scanDirectory returns the hash of a directory's listing. One that cannot be listed stays as it was last seen.
func (c *scan) scanDirectory(path, previousHash string) string {
	directory := c.scope.locate(path)
	root, err := directory.root.OpenRoot(directory.name + "/.")
	var infos []fs.FileInfo
	if err == nil {
		defer root.Close()
		infos, err = location{root, "."}.listInfos()
	}
	if err != nil && previousHash != "" || c.ctx.Err() != nil {
		return previousHash
	}
	if c.entryCount.Add(int64(len(infos))) > maxSnapshotEntries {
		c.setError(&c.fatalErr, errTooManyFiles)
		return previousHash
	}
	infos = slices.DeleteFunc(infos, func(info fs.FileInfo) bool {
		return !isRecordable(info) || c.scope.isHidden(joinPath(path, info.Name()))
	})
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(a.Name(), b.Name()) })

	previous, entries := c.store.readListing(previousHash), make([]listingEntry, len(infos))
	var subdirectories sync.WaitGroup
	for i, info := range infos {
		childPath, old := joinPath(path, info.Name()), findEntry(previous, info.Name())
		if !info.IsDir() {
			entries[i] = c.scanFile(location{root, info.Name()}, childPath, info, old)
			continue
		}
		entries[i] = listingEntry{name: info.Name(), version: describeWithoutContent(info)}
		// A directory that was recorded stays so, or a command could hide its changes behind a marker file.
		if old.listing == "" && c.detector.isRebuildable(childPath) {
			continue
		}
		scanChild := func() { entries[i].listing = c.scanDirectory(childPath, old.listing) }
		select {
		case c.workers <- struct{}{}:
			subdirectories.Go(func() {
				scanChild()
				<-c.workers
			})
		default:
			scanChild()
		}
	}
	subdirectories.Wait()
	if previous != nil && slices.Equal(previous, entries) {
		return previousHash
	}
	return c.saveListing(entries)
}

func (c *scan) scanFile(file location, path string, info fs.FileInfo, old listingEntry) listingEntry {
	entry := listingEntry{name: info.Name(), stamp: computeStamp(info)}
	if entry.stamp == old.stamp && old.version.HasContent() {
		return old
	}
	var err error
	if entry.version, err = c.store.saveFileAs(c.ctx, file, info, old.version.HasContent()); err != nil {
		entry.version.Hash = unreadableHash
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errReplaced) {
			c.setError(&c.unsavedErr, fmt.Errorf("%s: %w", getDisplayName(path), err))
		}
	} else if isWithinClockTick(getChangeTime(info), c.beganAt) {
		entry.stamp = 0 // It could change again with the same stamp, so it is read next time too.
	}
	return entry
}

func isWithinClockTick(changedAt, now time.Time) bool {
	tick := 20 * time.Millisecond
	if changedAt.Nanosecond() == 0 { // The file system keeps whole seconds.
		tick = 2 * time.Second
	}
	age := now.Sub(changedAt)
	return age < tick && age > -time.Minute
}

// compareListings calls visit for each path whose entry differs between two listings, parents first.
func (s *Store) compareListings(directory, oldHash, newHash string, visit func(path string, old, current listingEntry)) {
	if oldHash == newHash {
		return
	}
	oldEntries, newEntries := s.readListing(oldHash), s.readListing(newHash)
	compare := func(name string, old, current listingEntry) {
		path := name
		if directory != "" {
			path = joinPath(directory, name)
		}
		if old.version != current.version || old.version.Hash == unreadableHash && old.stamp != current.stamp {
			visit(path, old, current)
		}
		if !old.isRebuildable() {
			s.compareListings(path, old.listing, current.listing, visit)
		}
	}
	for _, old := range oldEntries {
		compare(old.name, old, findEntry(newEntries, old.name))
	}
	for _, current := range newEntries {
		if findEntry(oldEntries, current.name).name == "" {
			compare(current.name, listingEntry{}, current)
		}
	}
}

// listSnapshotChanges returns journal lines for what differs between two snapshots.
// recorded has the paths whose version was recorded after the first.
func (s *Store) listSnapshotChanges(oldSnapshot, newSnapshot string, recorded map[string]Version) (lines []journalLine) {
	visited := map[string]bool{}
	add := func(path string, before Version, after listingEntry) {
		if before != after.version || before.Hash == unreadableHash {
			lines = append(lines, Entry{path, before, after.version, true, after.stamp}.toLine())
		}
	}
	s.compareListings("", oldSnapshot, newSnapshot, func(path string, old, current listingEntry) {
		visited[path] = true
		before, isRecorded := recorded[path]
		if !isRecorded {
			before = old.version
		}
		if old.isRebuildable() && !current.version.Exists() || current.isRebuildable() && !old.version.Exists() {
			lines = append(lines, journalLine{Operation: excludeOperation, Path: storedPath(path)})
			return
		}
		add(path, before, current)
	})
	for path, before := range recorded {
		if !visited[path] { // It may have gone back to what the first snapshot has.
			if after, isCovered := s.lookUpSnapshot(newSnapshot, path); isCovered {
				add(path, before, listingEntry{version: after})
			}
		}
	}
	return lines
}
