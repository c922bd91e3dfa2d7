package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// Recorder records one session's writes. It is a sandbox.Recorder and a files.Recorder.
type Recorder struct {
	project  *Project
	worktree string
	scope    *scope

	ctx     context.Context
	cancel  context.CancelFunc
	wake    chan struct{}
	settler sync.WaitGroup

	// excluded has the rebuildable directories that the current record names, as keys.
	// Covers reads it without mu, which is held while a file is saved or the user is asked.
	excluded     sync.Map
	hasHardLinks atomic.Bool

	mu      sync.Mutex
	current *recording // nil before the first Begin
	call    *activeCall
	pending pendingSet
	// hardLinks lists, by inode, the names that commands have given to one file.
	hardLinks map[uint64][]string
	// sourceDirectories have had a marker file put in them, and stay recorded in spite of it.
	sourceDirectories map[string]bool
	untraced          untracedState
}

// recording is the state of the record that is being written.
type recording struct {
	header    Header
	listener  Listener
	journal   *journal // nil until the first write
	detector  *rebuildableDetector
	hasEnded  bool
	lastEntry map[string]Entry
	// recordedDirectories are known not to be rebuildable. A false value marks one that must be examined each time.
	recordedDirectories map[string]bool
	createdPaths        map[string]bool
	rewriteCounts       map[string]int
	newFileCount        int
	hasRefusedWrite     bool
}

// Listener is told about a record. Its functions may be nil, and must not call the Recorder.
type Listener struct {
	// OnFirstWrite is called before the record's first write goes ahead.
	OnFirstWrite func() error
	// OnRefusal is called once if a write fails because its old content cannot be saved and no call is running.
	OnRefusal func(err error)
}

// Approver asks whether to go on although path cannot be saved first. path is "" for an untraced command.
type Approver func(ctx context.Context, path string, cause error) error

// activeCall is the tool call that is running, on whose behalf the user can be asked.
type activeCall struct {
	ctx        context.Context
	approve    Approver
	isAnswered bool
	answer     error
}

// NewRecorder records the writes to a worktree of the project, or with "" to the project itself.
func (p *Project) NewRecorder(worktree string) (*Recorder, error) {
	scope, err := p.openScope(worktree)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		project: p, worktree: worktree, scope: scope, wake: make(chan struct{}, 1),
		pending: pendingSet{byPath: map[string]*pendingWrite{}}, hardLinks: map[uint64][]string{}, sourceDirectories: map[string]bool{},
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.settler.Go(r.settleUntilClosed)
	return r, nil
}

// Begin ends the current record and directs later writes to another. Nothing is stored until the first write.
func (r *Recorder) Begin(header Header, listener Listener) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stillOpen := r.finishRecord()
	header.Worktree = r.worktree
	r.excluded.Clear()
	r.current = &recording{
		header: header, listener: listener, detector: newRebuildableDetector(r.ctx, r.scope), lastEntry: map[string]Entry{},
		recordedDirectories: map[string]bool{}, createdPaths: map[string]bool{}, rewriteCounts: map[string]int{},
	}
	r.reopen(stillOpen)
	if r.untraced.snapshot != "" {
		_ = r.appendLines(journalLine{Operation: snapshotOperation, Snapshot: r.untraced.snapshot}) // It matters only after a crash.
	}
}

// End completes the entries so far. What a service writes afterwards is added to the same record as uncertain,
// since the user may be the cause, as when they use the preview.
func (r *Recorder) End() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil {
		return
	}
	stillOpen := r.settleAll()
	r.current.hasEnded = true
	r.reopen(stillOpen)
	r.project.store.reportUsage()
}

// Close ends the current record. The session's commands must have exited.
func (r *Recorder) Close() error {
	r.mu.Lock()
	r.finishRecord()
	r.current = nil
	r.pending.closes.close()
	r.mu.Unlock()
	r.cancel()
	r.settler.Wait()
	r.project.store.reportUsage()
	return r.scope.close()
}

func (r *Recorder) finishRecord() (stillOpen []*pendingWrite) {
	if r.current == nil {
		return nil
	}
	stillOpen = r.settleAll()
	if journal := r.current.journal; journal != nil {
		if r.untraced.snapshot != "" {
			_ = journal.append(journalLine{Operation: snapshotOperation})
		}
		_ = journal.close() // Every line was written when it was appended.
	}
	return stillOpen
}

// AttachCall lets a tool call ask about content that cannot be saved. Once ctx ends, no write goes ahead until detach is called.
func (r *Recorder) AttachCall(ctx context.Context, approve Approver) (detach func()) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.call = &activeCall{ctx: ctx, approve: approve}
	return func() {
		// A service's write may hold mu while its card is up. It gets a moment to finish, in case it is only saving a file.
		timer := time.AfterFunc(detachGracePeriod, cancel)
		r.mu.Lock()
		defer r.mu.Unlock()
		timer.Stop()
		cancel()
		r.call = nil
		r.settleFinished()
	}
}

const detachGracePeriod = 2 * time.Second

// getContext returns the context that bounds saving.
func (r *Recorder) getContext() context.Context {
	if r.call != nil {
		return r.call.ctx
	}
	return r.ctx
}

// approveUnsaved returns nil if a write may go ahead although cause keeps it from being recorded. One answer holds for the whole call.
func (r *Recorder) approveUnsaved(path string, cause error) error {
	if err := r.getContext().Err(); err != nil {
		return err
	}
	if r.call == nil {
		err := fmt.Errorf("%s was not changed, since its old content cannot be saved: %w", getDisplayName(path), cause)
		if onRefusal := r.current.listener.OnRefusal; onRefusal != nil && !r.current.hasRefusedWrite {
			r.current.hasRefusedWrite = true
			onRefusal(err)
		}
		return err
	}
	if !r.call.isAnswered {
		r.call.answer, r.call.isAnswered = r.call.approve(r.call.ctx, path, cause), true
	}
	return r.call.answer
}

// appendLines creates the journal if need be.
func (r *Recorder) appendLines(lines ...journalLine) error {
	current := r.current
	if current.journal == nil {
		journal, err := r.project.createJournal(current.header)
		if err != nil {
			return err
		}
		if current.listener.OnFirstWrite != nil {
			if err := current.listener.OnFirstWrite(); err != nil {
				return errors.Join(err, journal.close())
			}
		}
		current.journal = journal
	}
	return current.journal.append(lines...)
}

// RecordWrite records a write that Duscode makes itself, to absolute paths of which the last is the target.
// No other RecordWrite of that target, in any process, runs at the same time.
func (r *Recorder) RecordWrite(absolutePaths []string, write func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil {
		return errNoRecord
	}
	unlock, err := r.project.store.lockPath(r.getContext(), absolutePaths[len(absolutePaths)-1])
	if err != nil {
		return err
	}
	defer unlock()
	var paths []string
	for _, absolute := range absolutePaths {
		if path, isInside := r.scope.toRecordedPath(absolute); isInside {
			paths = append(paths, path)
		}
	}
	return r.recordOwnWrite(paths, write)
}

var errNoRecord = errors.New("no turn is running that could record this write")

func (r *Recorder) recordOwnWrite(paths []string, write func() error) error {
	var begun []*pendingWrite
	defer func() {
		for _, pending := range begun {
			pending.isOwnWrite = true
			r.finalize(pending)
		}
	}()
	for _, path := range paths {
		pending, err := r.beginWrite(path, r.scope.locate(path).stat())
		if err != nil {
			return err
		}
		begun = append(begun, pending)
		r.stopWatching(pending)
	}
	if err := r.getContext().Err(); err != nil {
		return err
	}
	return write()
}

const (
	pathLockTimeout      = 10 * time.Second
	pathLockPollInterval = time.Millisecond
)

// lockPath shares 4,096 lock files among all paths.
func (s *Store) lockPath(ctx context.Context, absolute string) (unlock func(), err error) {
	directory := filepath.Join(s.directory, locksDirectory)
	_ = os.MkdirAll(directory, 0o700)
	lock := flock.New(filepath.Join(directory, hashPath(absolute)[:3]))
	ctx, cancel := context.WithTimeout(ctx, pathLockTimeout)
	defer cancel()
	// Any other error means that the store cannot be written, which saving the old content then reports.
	if _, err := lock.TryLockContext(ctx, pathLockPollInterval); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another Duscode process has been writing %s for %v, and may be suspended", absolute, pathLockTimeout)
	}
	return func() { _ = lock.Close() }, nil
}
