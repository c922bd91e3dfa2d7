package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	cleanupInterval = 24 * time.Hour
	// unreferencedGracePeriod spares a blob whose journal line, or whose snapshot, is still being written.
	unreferencedGracePeriod = time.Hour
	// clockTolerance allows for the coarse clock that stamps a journal's writes.
	clockTolerance = 20 * time.Millisecond
	// failedEvictionDelay keeps a full store from being listed again for each file.
	failedEvictionDelay = 10 * time.Second
)

// Usage is the size of the store and its limit, in bytes.
type Usage struct {
	Bytes int64 `json:"bytes"`
	Limit int64 `json:"limit"`
}

// blobOwner is a file that keeps blobs alive: a journal, or a project's latest snapshot.
type blobOwner struct {
	path       string
	size       int64
	modifiedAt time.Time
	hashes     []string
	// isSnapshot is set if a clone that only it owns takes no space, since the project has the same blocks.
	isSnapshot bool
	// isEvictable is false for what must stay 30 days, and for what is being written.
	isEvictable bool
}

type blobFile struct {
	path       string
	size       int64
	modifiedAt time.Time
	// ownerCount counts all owners, and recordCount those that are journals.
	ownerCount, recordCount int
}

func (b *blobFile) getUsedBytes() int64 {
	if strings.HasSuffix(b.path, cloneSuffix) && b.recordCount == 0 {
		return 0
	}
	return b.size
}

// inventory is the store's content at one moment.
type inventory struct {
	owners []blobOwner // the oldest first
	blobs  map[string][]*blobFile
	bytes  int64
}

// CleanUpIfDue runs CleanUp if no process has done so for a day.
func (s *Store) CleanUpIfDue(ctx context.Context) error {
	if _, err := os.Stat(s.directory); err != nil {
		return nil //nolint:nilerr // Nothing has been stored yet.
	}
	if info, err := os.Stat(filepath.Join(s.directory, cleanupMarkerFile)); err == nil && time.Since(info.ModTime()) < cleanupInterval {
		return nil
	}
	_, err := s.CleanUp(ctx)
	return err
}

// CleanUp deletes what has expired, in all projects, and then the oldest turns while the store is over its limit.
func (s *Store) CleanUp(ctx context.Context) (Usage, error) {
	limit := s.getLimit()
	size, err := s.cleanUp(ctx, limit, limit)
	return Usage{size + s.cleanUpFormat1(), limit}, err
}

// makeRoom reports whether it has freed size bytes. It frees a tenth of the limit more, so that it runs rarely.
func (s *Store) makeRoom(ctx context.Context, size int64) bool {
	limit := s.getLimit()
	if size > limit || time.Since(time.Unix(0, s.evictionFailedAt.Load())) < failedEvictionDelay {
		return false
	}
	used, err := s.cleanUp(ctx, limit-size-limit/10, limit-size)
	if err != nil || used > limit-size {
		s.evictionFailedAt.Store(time.Now().UnixNano())
		return false
	}
	return true
}

// cleanUp evicts down to targetBytes, but only if that brings the store within requiredBytes, or it is over its limit.
func (s *Store) cleanUp(ctx context.Context, targetBytes, requiredBytes int64) (int64, error) {
	s.cleanupMu.Lock()
	defer s.cleanupMu.Unlock()
	if err := os.MkdirAll(s.directory, 0o700); err != nil {
		return 0, err
	}
	content, err := s.takeInventory(ctx)
	if err != nil {
		return 0, err
	}

	var evicted []blobOwner
	sizeBefore := content.bytes
	for _, owner := range content.owners {
		if owner.isEvictable && content.bytes > targetBytes {
			content.addReferences(owner, -1)
			evicted = append(evicted, owner)
		}
	}
	if content.bytes > requiredBytes && sizeBefore <= s.getLimit() {
		return sizeBefore, s.resetUsage(sizeBefore)
	}
	for _, owner := range evicted {
		removeOwner(owner.path)
		for _, hash := range owner.hashes {
			content.removeIfUnused(hash, owner.modifiedAt.Add(clockTolerance))
		}
	}
	return content.bytes, errors.Join(s.resetUsage(content.bytes), os.WriteFile(filepath.Join(s.directory, cleanupMarkerFile), []byte("\n"), 0o600))
}

func removeOwner(path string) {
	_ = os.Remove(path) // The next cleanup tries again.
	_ = os.Remove(path + journalLockSuffix)
}

// takeInventory also deletes what has expired or has no owner.
func (s *Store) takeInventory(ctx context.Context) (*inventory, error) {
	content := &inventory{blobs: map[string][]*blobFile{}}
	err := filepath.WalkDir(filepath.Join(s.directory, blobsDirectory), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return ctx.Err()
		}
		if info, err := entry.Info(); err == nil {
			hash := strings.TrimSuffix(entry.Name(), cloneSuffix)
			content.blobs[hash] = append(content.blobs[hash], &blobFile{path: path, size: roundToBlocks(info.Size()), modifiedAt: info.ModTime()})
		}
		return nil
	})
	for _, directory := range s.listProjectDirectories() {
		if err == nil {
			err = s.listOwners(ctx, directory, content)
		}
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(content.owners, func(a, b blobOwner) int { return a.modifiedAt.Compare(b.modifiedAt) })
	for hash, blobs := range content.blobs {
		content.removeIfUnused(hash, time.Now().Add(-unreferencedGracePeriod))
		for _, blob := range blobs {
			if blob.ownerCount == 0 && time.Since(blob.modifiedAt) < unreferencedGracePeriod {
				content.bytes += blob.getUsedBytes()
			}
		}
	}
	return content, nil
}

func (s *Store) listOwners(ctx context.Context, directory string, content *inventory) error {
	entries, _ := os.ReadDir(directory)
	isEmpty := true
	for _, entry := range entries {
		isJournal, isSnapshot := strings.HasSuffix(entry.Name(), journalSuffix), strings.HasPrefix(entry.Name(), snapshotPrefix)
		info, err := entry.Info()
		if err != nil || !isJournal && !isSnapshot {
			continue
		}
		owner := blobOwner{path: filepath.Join(directory, entry.Name()), size: roundToBlocks(info.Size()), modifiedAt: info.ModTime(), isSnapshot: isSnapshot}
		isInUse := isJournal && hasLiveWriter(owner.path)
		if !isInUse && time.Since(owner.modifiedAt) > Retention {
			removeOwner(owner.path)
			continue
		}
		isEmpty, owner.isEvictable = false, !isInUse && strings.HasPrefix(entry.Name(), turnIDPrefix)
		if isSnapshot {
			pointer, _ := os.ReadFile(owner.path)
			owner.hashes, owner.isEvictable = s.listSnapshotHashes(parseSnapshotPointer(pointer)), time.Since(owner.modifiedAt) > unreferencedGracePeriod
		} else if owner.hashes, err = s.listRecordHashes(owner.path); err != nil {
			return err // Its blobs are unknown, so none may be deleted.
		}
		content.owners = append(content.owners, owner)
		content.addReferences(owner, 1)
	}
	if info, err := os.Stat(filepath.Join(directory, projectInfoFile)); isEmpty && err == nil && time.Since(info.ModTime()) > Retention {
		_ = os.Remove(filepath.Join(directory, projectInfoFile))
		_ = os.Remove(directory) // It fails if a turn has just begun there.
	}
	return ctx.Err()
}

func hasLiveWriter(journalPath string) bool {
	lock := flock.New(journalPath+journalLockSuffix, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryLock()
	return err == nil && !isFree
}

func (s *Store) listRecordHashes(path string) ([]string, error) {
	record, err := readRecord(path)
	if errors.Is(err, ErrExpired) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	hashes := s.listSnapshotHashes(record.openSnapshot)
	for _, entry := range record.Entries {
		hashes = append(hashes, entry.Before.Hash, entry.After.Hash)
	}
	for _, before := range record.unfinished {
		hashes = append(hashes, before.Hash)
	}
	return hashes, nil
}

func (s *Store) listSnapshotHashes(listing string) (hashes []string) {
	for _, entry := range s.readListing(listing) {
		hashes = append(append(hashes, entry.version.Hash), s.listSnapshotHashes(entry.listing)...)
	}
	return append(hashes, listing)
}

// addReferences adds an owner with delta 1, or takes it away with -1.
func (i *inventory) addReferences(owner blobOwner, delta int) {
	i.bytes += int64(delta) * owner.size
	for _, hash := range owner.hashes {
		for _, blob := range i.blobs[hash] {
			if blob.ownerCount > 0 {
				i.bytes -= blob.getUsedBytes()
			}
			blob.ownerCount += delta
			if !owner.isSnapshot {
				blob.recordCount += delta
			}
			if blob.ownerCount > 0 {
				i.bytes += blob.getUsedBytes()
			}
		}
	}
}

// removeIfUnused spares a blob that was saved after a time, which a running turn may be about to refer to.
func (i *inventory) removeIfUnused(hash string, savedBefore time.Time) {
	for _, blob := range i.blobs[hash] {
		if blob.ownerCount > 0 {
			continue
		}
		if info, err := os.Lstat(blob.path); err == nil && info.ModTime().Before(savedBefore) {
			_ = os.Remove(blob.path) // The next cleanup tries again.
		}
	}
}
