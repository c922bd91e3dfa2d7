package sandbox

import (
	"context"
	"slices"
	"sync"
)

// Recorder learns of a command's writes before they happen. Its methods are called concurrently.
type Recorder interface {
	// Covers reports whether BeforeWrite must be called for an absolute path. It must return quickly.
	Covers(path string) bool
	// BeforeWrite runs while the system call is blocked. An error makes the call fail.
	BeforeWrite(write Write) error
	// BeginUntraced precedes a command whose writes the operating system does not report.
	// An error keeps the command from starting. end is called once all its processes have exited.
	BeginUntraced() (end func(), err error)
}

// WriteKind says what a system call does to Write.Path.
type WriteKind int

// The kinds of write.
const (
	// OpenForWriting may create or truncate Path, and lets the caller modify it until it is closed.
	OpenForWriting WriteKind = iota
	// Modify changes the size or mode of an existing Path.
	Modify
	// Create makes a directory, link or special file, and fails if Path exists.
	Create
	Remove
	// Rename moves Source to Path.
	Rename
	// Exchange swaps Source and Path.
	Exchange
	// HardLink makes Path another name of Source.
	HardLink
)

// Write is a system call that is about to change the file system. Its paths are absolute and free of links.
type Write struct {
	Kind         WriteKind
	Path, Source string
	Caller       Caller
	// IsUncertain says that the write may not be for this recorder's session.
	IsUncertain bool
}

// Caller is the thread that makes a Write.
type Caller interface {
	// HasReturned reports whether the system call is known to have finished.
	HasReturned() bool
	// HasExited reports whether every process of the command has exited.
	HasExited() bool
}

// untracedPeriod calls Recorder.BeginUntraced at most once for a command.
type untracedPeriod struct {
	recorder Recorder

	mu  sync.Mutex
	end func()
}

func (p *untracedPeriod) begin() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.recorder != nil && p.end == nil {
		p.end, err = p.recorder.BeginUntraced()
	}
	return err
}

func (p *untracedPeriod) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.end != nil {
		p.end()
	}
	p.recorder, p.end = nil, nil
}

type recorderKey struct{}

// WithRecorder returns a context from which SharedRecorder.Attach takes the recorder.
func WithRecorder(ctx context.Context, recorder Recorder) context.Context {
	return context.WithValue(ctx, recorderKey{}, recorder)
}

// SharedRecorder is the Recorder of a process that serves several sessions, such as an MCP server.
// It passes each write to the session that attached last, as uncertain unless that one alone is attached.
type SharedRecorder struct {
	mu         sync.Mutex
	attached   []Recorder
	last       Recorder
	isUntraced bool
}

// Attach records writes with the recorder in ctx, if it has one, until detach is called.
func (s *SharedRecorder) Attach(ctx context.Context) (detach func(), err error) {
	recorder, found := ctx.Value(recorderKey{}).(Recorder)
	if !found {
		return func() {}, nil
	}
	s.mu.Lock()
	s.attached, s.last = append(s.attached, recorder), recorder
	isUntraced := s.isUntraced
	s.mu.Unlock()

	period := &untracedPeriod{recorder: recorder}
	if isUntraced {
		err = period.begin()
	}
	return func() {
		period.finish()
		s.mu.Lock()
		defer s.mu.Unlock()
		index := slices.Index(s.attached, recorder)
		s.attached = slices.Delete(s.attached, index, index+1)
	}, err
}

func (s *SharedRecorder) getRecorder() (recorder Recorder, isCertain bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.attached) == 0 {
		return s.last, false
	}
	recorder = s.attached[len(s.attached)-1]
	return recorder, !slices.ContainsFunc(s.attached, func(other Recorder) bool { return other != recorder })
}

// Covers implements Recorder.
func (s *SharedRecorder) Covers(path string) bool {
	recorder, _ := s.getRecorder()
	return recorder != nil && recorder.Covers(path)
}

// BeforeWrite implements Recorder.
func (s *SharedRecorder) BeforeWrite(write Write) error {
	recorder, isCertain := s.getRecorder()
	write.IsUncertain = !isCertain
	return recorder.BeforeWrite(write)
}

// BeginUntraced implements Recorder. It makes each later Attach begin an untraced period.
func (s *SharedRecorder) BeginUntraced() (end func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isUntraced = true
	return func() {}, nil
}
