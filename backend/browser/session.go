// Package browser gives a session its tabs, and offers the open_url and browser tools.
package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"duscode/backend/browser/chromium"
	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

const (
	mostTabs       = 12
	attachPatience = 30 * time.Second
)

var errNoTab = errors.New("no page is open. Open one first")

// Options configures a Session.
type Options struct {
	Engine *chromium.Engine
	// Project is the folder whose profile keeps the sign-ins.
	Project string
	// Changed is called, from any goroutine, after the View has changed. It must not block.
	Changed func()
	// Watched says whether the panel is on show. Nil means that there is no panel.
	Watched func() bool
	// Downloads is the folder for what the user downloads while they have the page. If it is empty, that is dropped.
	Downloads string
	// Unattended judges a local app's connection to a public host while no step of Dus's can ask about it. Nil allows all.
	Unattended func(policy.Act) error
}

// Session is one session's browser. It is safe for concurrent use.
type Session struct {
	options     Options
	client      *chromium.Client
	local       localApps
	interceptor interceptor
	numbers     atomic.Int64
	actedAt     atomic.Pointer[time.Time]
	reaching    sync.Mutex // held while a local app's connection is judged
	driving     sync.Mutex // held by a tool call

	mu       sync.Mutex
	tabs     []*openTab
	active   *openTab
	lastID   int
	view     View          // but for its tabs
	handBack chan struct{} // set while the user has the page, and closed after
	yield    func()        // interrupts the step in progress
}

type openTab struct {
	*tab.Tab
	id     int
	opener *openTab
	// unjudgedFrom is the address that opened it, until its site has been judged.
	unjudgedFrom atomic.Pointer[string]
}

// New makes a Session. It starts nothing.
func New(options Options) *Session {
	s := &Session{options: options}
	s.client = options.Engine.Open(chromium.Use{
		Project: options.Project, InitScript: tab.Hook, Local: s.local.open, Route: s.local.route, OnPopup: s.adoptPopup,
		Outside: s.allowOutside,
	})
	return s
}

// Warm starts the browser in the background.
func (s *Session) Warm() { s.client.Warm() }

// Close stores the sign-ins and closes every tab.
func (s *Session) Close() {
	s.client.Close()
	s.interceptor.release()
}

// change edits what mu guards, and tells the panel.
func (s *Session) change(edit func()) {
	s.mu.Lock()
	edit()
	s.mu.Unlock()
	s.changed()
}

func (s *Session) changed() {
	if s.options.Changed != nil {
		s.options.Changed()
	}
}

func (s *Session) current() *openTab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.active
}

// tabFor returns the active tab if it can show an address, and otherwise a new one.
func (s *Session) tabFor(ctx context.Context, address string, fresh bool) (*openTab, error) {
	active := s.current()
	if active != nil && active.Page.Err() != nil {
		s.CloseTab(active.id)
	} else if active != nil && !fresh && active.Page.Serves(address) {
		return active, nil
	}
	page, err := s.client.NewPage(ctx, address)
	if err != nil {
		return nil, err
	}
	return s.adopt(ctx, page, nil)
}

// adopt makes a page the active tab. Past the limit, the oldest tab closes.
func (s *Session) adopt(ctx context.Context, page *chromium.Page, opener *openTab) (*openTab, error) {
	attached, err := tab.Attach(ctx, page, tab.Options{
		Numbers: &s.numbers, Changed: s.changed, UserDownload: s.saveForUser,
		OnBackgroundRequest: s.interceptor.noteBackgroundRequest, AllowSocketMessage: s.allowSocketMessage,
	})
	if err == nil {
		err = attached.Vet(ctx, func(to tab.Navigation) bool { return s.allowNavigation(attached, to) })
	}
	if err == nil && s.View().Phone {
		err = page.Resize(ctx, chromium.Phone)
	}
	if err != nil {
		page.Close()
		return nil, err
	}
	opened := &openTab{Tab: attached, opener: opener}
	if on, _ := s.interceptor.snapshot(); on != nil && opener != nil {
		opened.unjudgedFrom.Store(new(opener.Status().URL))
	}
	s.change(func() {
		s.lastID++
		opened.id, s.tabs, s.active = s.lastID, append(s.tabs, opened), opened
		opened.SetPrivate(s.handBack != nil)
		if len(s.tabs) > mostTabs {
			s.tabs[0].Close()
		}
	})
	go func() {
		<-page.Gone()
		if errors.Is(page.Err(), chromium.ErrCrashed) {
			s.changed() // it stays, so that the panel can say so
		} else {
			s.CloseTab(opened.id)
		}
	}()
	return opened, nil
}

func (s *Session) adoptPopup(page *chromium.Page) {
	ctx, cancel := context.WithTimeout(context.Background(), attachPatience)
	defer cancel()
	s.mu.Lock()
	opener := s.active
	if i := slices.IndexFunc(s.tabs, func(one *openTab) bool { return one.Page.Page == page.OpenedBy }); i >= 0 {
		opener = s.tabs[i]
	}
	s.mu.Unlock()
	_, _ = s.adopt(ctx, page, opener) // it fails if the popup has closed itself
	if opener != nil {
		opener.NotePopup()
	}
}

// SelectTab makes a tab the active one, and reports whether there is such a tab.
func (s *Session) SelectTab(id int) (found bool) {
	s.change(func() {
		if i := s.indexOf(id); i >= 0 {
			s.active, found = s.tabs[i], true
		}
	})
	return found
}

// CloseTab closes a tab. Its opener, or else its neighbour, takes its place.
func (s *Session) CloseTab(id int) {
	s.change(func() {
		i := s.indexOf(id)
		if i < 0 {
			return
		}
		closed := s.tabs[i]
		closed.Close()
		s.tabs = slices.Delete(s.tabs, i, i+1)
		switch {
		case s.active != closed:
		case slices.Contains(s.tabs, closed.opener):
			s.active = closed.opener
		case len(s.tabs) > 0:
			s.active = s.tabs[max(0, i-1)]
		default:
			s.active = nil
		}
	})
}

func (s *Session) indexOf(id int) int {
	return slices.IndexFunc(s.tabs, func(one *openTab) bool { return one.id == id })
}

// UserOpen is the address bar. Being the user's own act, it also allows a local address.
func (s *Session) UserOpen(ctx context.Context, address string, newTab bool) error {
	parsed, err := tab.ParseAddress(address)
	if err != nil {
		return err
	}
	s.interceptor.release()
	s.actedAt.Store(new(time.Now()))
	if target := s.local.siteOf(parsed.String()).Target; !target.Private && s.options.Engine.Guard().IsPrivate(ctx, target) {
		target.Private = true
		s.local.allow(target)
	}
	s.admit(parsed.String())
	opened, err := s.tabFor(ctx, parsed.String(), newTab)
	if err != nil {
		return err
	}
	return opened.Go(ctx, parsed.String())
}
