package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// DefaultLimit is the store's size limit in bytes, unless the settings give another.
const DefaultLimit = 2 << 30

const (
	// maxDiskReserve is left free, so that checkpoints never fill a disk. A small disk keeps a tenth.
	maxDiskReserve = 64 << 20
	// blockBytes is the unit in which a file takes up space.
	blockBytes = 4096
	// spaceRefreshInterval is how long the free space and the other processes' usage are trusted.
	spaceRefreshInterval = time.Second
)

var (
	errDiskFull     = errors.New("the disk that holds the Duscode folder is almost full")
	errLimitReached = errors.New("checkpoints would exceed their size limit")
)

// spaceAccount tracks the store's size without listing it. The usage file holds a number on each line: the size
// that the last cleanup measured, then what each process has added since.
type spaceAccount struct {
	mu          sync.Mutex
	refreshedAt time.Time
	used, limit int64
	diskBudget  int64
	unreported  int64
}

func roundToBlocks(size int64) int64 { return (size/blockBytes + 1) * blockBytes }

// reserveSpace counts size bytes as used. Near the limit it first deletes the oldest turns.
func (s *Store) reserveSpace(ctx context.Context, size int64) error {
	size = roundToBlocks(size)
	err := s.tryReserve(size)
	if errors.Is(err, errLimitReached) && s.makeRoom(ctx, size) {
		err = s.tryReserve(size)
	}
	return err
}

func (s *Store) tryReserve(size int64) error {
	account := &s.space
	account.mu.Lock()
	defer account.mu.Unlock()
	if time.Since(account.refreshedAt) > spaceRefreshInterval || size > account.diskBudget {
		s.refreshSpaceLocked()
	}
	if size > account.diskBudget {
		return errDiskFull
	}
	if account.used+size > account.limit {
		return fmt.Errorf("%w of %d MB", errLimitReached, account.limit>>20)
	}
	account.used += size
	account.unreported += size
	account.diskBudget -= size
	return nil
}

// addUsage counts size bytes as used, whatever the limit.
func (s *Store) addUsage(size int64) {
	s.space.mu.Lock()
	defer s.space.mu.Unlock()
	s.space.used += roundToBlocks(size)
	s.space.unreported += roundToBlocks(size)
}

func (s *Store) refreshSpaceLocked() {
	account := &s.space
	s.reportUsageLocked()
	content, _ := os.ReadFile(filepath.Join(s.directory, usageFile))
	account.used = account.unreported
	for field := range strings.FieldsSeq(string(content)) {
		size, _ := strconv.ParseInt(field, 10, 64)
		account.used += size
	}
	account.limit, account.refreshedAt = s.getLimit(), time.Now()
	account.diskBudget = account.limit
	if free, total, err := getDiskSpace(s.directory); err == nil && total > 0 {
		account.diskBudget = free - min(maxDiskReserve, total/10)
	}
}

// reportUsage tells other processes what this one has added, and has the next write read the limit again.
func (s *Store) reportUsage() {
	s.space.mu.Lock()
	defer s.space.mu.Unlock()
	s.reportUsageLocked()
	s.space.refreshedAt = time.Time{}
}

func (s *Store) reportUsageLocked() {
	if s.space.unreported == 0 {
		return
	}
	file, err := os.OpenFile(filepath.Join(s.directory, usageFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return // The next cleanup measures the size.
	}
	defer file.Close()
	if _, err := fmt.Fprintln(file, s.space.unreported); err == nil {
		s.space.unreported = 0
	}
}

// resetUsage replaces the running total with a measured size.
func (s *Store) resetUsage(size int64) error {
	s.space.mu.Lock()
	defer s.space.mu.Unlock()
	s.space.unreported, s.space.refreshedAt = 0, time.Time{}
	return os.WriteFile(filepath.Join(s.directory, usageFile), fmt.Appendln(nil, size), 0o600)
}
