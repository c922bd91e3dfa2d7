// Package tab is one page as Dus sees and drives it.
//
// A step is taken in two halves. Aim works out what the input would really land on, and changes
// nothing but the scroll position. Perform checks that this is still so, acts, waits for what the
// act caused, and says what changed. The scripts that run in the page are in frontend/inpage.
package tab

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"

	"duscode/backend/browser/chromium"
)

// Hook must be the InitScript of the client whose pages become tabs.
//
//go:embed scripts/hook.js
var Hook string

//go:embed scripts/agent.js
var agentScript string

// Options configures a Tab. The zero value serves a tab that stands alone.
type Options struct {
	// Numbers counts the elements of several tabs, so that no number means two things.
	Numbers *atomic.Int64
	// Changed is called, from any goroutine, after the Status has changed. It must not block.
	Changed func()
	// UserDownload takes, on a goroutine of its own, what is downloaded while the user has the page.
	UserDownload func(Download)
	// OnBackgroundRequest receives "METHOD URL" for a request that no input caused, as it starts. It must not block.
	OnBackgroundRequest func(request string)
	// AllowSocketMessage decides on a held WebSocket message, and may block. If it is nil, all are sent.
	AllowSocketMessage func(SocketMessage) bool
}

// Tab is a page. Status, AnswerDialog, ChooseFiles, SetPrivate, NotePopup and Close may be called
// at any time, and its other methods one at a time.
type Tab struct {
	Page    *chromium.Page
	options Options

	// These belong to the step in progress.
	elements map[int]*element
	last     *view // what the next result is compared with
	toldOf   *Dialog

	mu        sync.Mutex
	signal    chan struct{} // closed and replaced at each change of what follows
	mainFrame string
	worlds    map[string]*world // by frame
	sessions  []*session        // the page's own, then those of frames in other processes
	remote    map[playwright.Frame]*session
	status    Status
	loading   loading
	news      news
	private   bool
	dialog    playwright.Dialog
	calm      context.Context // ends when a dialog opens, since the page then answers nothing
	disturb   context.CancelFunc
	chooser   chooser
	dragged   any // the data of an HTML5 drag
}

// Status is what a tab's strip and frame show.
type Status struct {
	Title   string   `json:"title"`
	URL     string   `json:"url"`
	Loading bool     `json:"loading"`
	Crashed bool     `json:"crashed"`
	Dialog  *Dialog  `json:"dialog,omitempty"`
	Chooser *Chooser `json:"chooser,omitempty"`
}

// Attach makes a Tab of a page, which may already be loading.
func Attach(ctx context.Context, page *chromium.Page, options Options) (*Tab, error) {
	if options.Numbers == nil {
		options.Numbers = new(atomic.Int64)
	}
	t := &Tab{
		Page: page, options: options, elements: map[int]*element{}, signal: make(chan struct{}),
		worlds: map[string]*world{}, remote: map[playwright.Frame]*session{},
	}
	t.calm, t.disturb = context.WithCancel(context.Background())
	t.loading.reset()
	page.OnDialog(t.dialogOpened)
	page.OnDownload(t.downloadBegan)

	var found struct {
		TargetInfo struct{ TargetID, URL string }
	}
	if err := page.Send(ctx, "Target.getTargetInfo", nil, &found); err != nil {
		return nil, err
	}
	t.mainFrame, t.status.URL = found.TargetInfo.TargetID, found.TargetInfo.URL
	if _, err := t.watch(ctx, page.CDP); err != nil && !errors.Is(err, errDialog) {
		return nil, err
	}
	go t.followTitle()
	return t, nil
}

// Status never waits on the page.
func (t *Tab) Status() Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := t.status
	status.Crashed = errors.Is(t.Page.Err(), chromium.ErrCrashed)
	status.Loading = status.Loading && !status.Crashed
	return status
}

// SetPrivate says whether the user has the page. Nothing that happens meanwhile is kept for Dus.
func (t *Tab) SetPrivate(private bool) {
	t.update(func() { t.private, t.news = private, news{unseen: true} })
}

// Close closes the page without waiting for it.
func (t *Tab) Close() { t.Page.Close() }

// update changes what mu guards, and wakes whoever waits for it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	before := t.status
	change()
	changed := before != t.status
	close(t.signal)
	t.signal = make(chan struct{})
	t.mu.Unlock()
	if changed && t.options.Changed != nil {
		t.options.Changed()
	}
}

// waitFor reports whether a condition on what mu guards came true in time. It gives up when a
// dialog opens or the page goes, which the next call to the page then reports.
func (t *Tab) waitFor(ctx context.Context, patience time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		t.mu.Lock()
		met, blocked, signal := condition(), t.dialog != nil, t.signal
		t.mu.Unlock()
		if met || blocked {
			return met
		}
		select {
		case <-signal:
		case <-ctx.Done():
			return false
		case <-t.Page.Gone():
			return false
		}
	}
}

func (t *Tab) readTitle() {
	if title, err := t.Page.Title(); err == nil { // or the page has moved on, and will be asked again
		t.update(func() { t.status.Title = title })
	}
}
