package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"duscode/backend/agent"
	"duscode/backend/git"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/verify"
)

// followInterval is how often a session that another process runs is read.
const followInterval = 250 * time.Millisecond

// Agent is the service for sessions and their turns.
type Agent struct {
	core *Core

	mu     sync.Mutex
	open   map[string]*openSession
	closed bool
	// closing counts the sessions that are being closed.
	closing sync.WaitGroup
}

// Activity is what a session is doing now.
type Activity string

// The activities.
const (
	Idle      Activity = "idle"
	Working   Activity = "working"
	NeedsYou  Activity = "needs-you"
	Elsewhere Activity = "elsewhere" // another window or `dus` is running it
)

// SessionEntry is a row of the session list.
type SessionEntry struct {
	session.Info
	Activity Activity `json:"activity" ts_type:"'idle' | 'working' | 'needs-you' | 'elsewhere'"`
	// Ended is how its last turn did, if this process has the session open.
	Ended session.Status `json:"ended,omitempty"`
}

// Choices configure a session. One that is left empty stays as it is, or for a
// new session comes from the settings.
type Choices struct {
	Model string `json:"model,omitempty"` // PROVIDER/ID
	Mode  string `json:"mode,omitempty"`
	// Untrusted treats the project's files as untrusted content. It cannot be undone for the session.
	Untrusted bool `json:"untrusted,omitempty"`
	// Worktree gives a new session a git worktree and branch of its own.
	Worktree bool `json:"worktree,omitempty"`
}

// Update is a session's news since an event.
type Update struct {
	Session SessionEntry    `json:"session"`
	State   session.State   `json:"state"`
	Events  []session.Event `json:"events"`
	Draft   agent.DraftText `json:"draft"`
	// Queued is what the user has sent that Dus will read at its next step.
	Queued []string `json:"queued"`
	// Waiting is the id of the approval that is up, if this process asks it.
	Waiting string `json:"waiting"`
}

// Start makes a session in a project folder and returns its id.
func (a *Agent) Start(project string, choices Choices) (string, error) {
	dir, err := a.core.Projects.resolve(project)
	if err != nil {
		return "", err
	}
	_ = a.core.checkpoints.Project(dir).Register() // Without it, a renamed project has to be located by hand.
	settings, err := a.core.settings.Get()
	if err != nil {
		return "", err
	}
	defaults := session.State{Mode: cmp.Or(settings.Mode, policy.Auto)}
	if choices.Model == "" {
		if defaults.Model, err = a.core.Models.Default(); err != nil {
			return "", err
		}
	}
	configured, err := choices.over(defaults)
	if err != nil {
		return "", err
	}
	store, err := a.core.store()
	if err != nil {
		return "", err
	}
	log, err := store.Create(dir)
	if err != nil {
		return "", err
	}
	if choices.Worktree {
		name := filepath.Base(dir) + "-" + log.ID()[:6]
		if configured.Worktree, err = git.Repository(dir).AddWorktree(context.Background(), a.core.workFolder(name), formatWorktreeBranch(log.ID())); err != nil {
			return "", err
		}
	}
	return log.ID(), log.Append(configured)
}

// Configure changes a session's model or mode, from its next step on.
func (a *Agent) Configure(id string, choices Choices) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	return open.configure(choices)
}

func (c Choices) over(state session.State) (session.Event, error) {
	event := session.Event{Type: session.Configured, Untrusted: c.Untrusted || state.Untrusted}
	provider, id, err := parseRef(cmp.Or(c.Model, state.Model))
	if err != nil {
		return event, err
	}
	event.Model = provider.id + "/" + id
	event.Mode, err = policy.ParseMode(cmp.Or(c.Mode, string(state.Mode)))
	return event, err
}

// Sessions lists a project's sessions, the latest first.
func (a *Agent) Sessions(project string) ([]SessionEntry, error) {
	store, err := a.core.store()
	if err != nil {
		return nil, err
	}
	infos, err := store.List(project)
	entries := make([]SessionEntry, len(infos))
	for i, info := range infos {
		entries[i] = SessionEntry{Info: info, Activity: a.activity(store, info.ID)}
		a.mu.Lock()
		if open := a.open[info.ID]; open != nil {
			entries[i].Ended = open.log.State().Ended
		}
		a.mu.Unlock()
	}
	if slices.ContainsFunc(entries, func(entry SessionEntry) bool { return entry.Activity == Elsewhere }) {
		a.followUp(Notice{Topic: SessionsChanged})
	}
	return entries, err
}

// Updates returns a session's events above a number, and how it stands. From 0, it leaves out what was rewound.
func (a *Agent) Updates(id string, after int64) (Update, error) {
	open, err := a.session(id)
	if err != nil {
		return Update{}, err
	}
	activity := a.activity(open.log.Store(), id)
	switch activity {
	case Elsewhere:
		a.followUp(Notice{Topic: SessionChanged, Session: id})
		err = open.log.CatchUp()
	case Idle:
		err = open.refresh()
	case Working, NeedsYou:
	}
	if err != nil {
		return Update{}, err
	}
	info, err := open.log.Store().Info(id)
	update := Update{Session: SessionEntry{info, activity, open.log.State().Ended}, Draft: open.draft.Read(), Waiting: open.approvals.Waiting(), Queued: open.inbox.texts()}
	if update.Events = open.log.After(after); after == 0 {
		update.Events = session.Live(update.Events)
	}
	update.Events, update.State = shown(update.Events), open.log.State()
	for _, event := range update.Events {
		if event.Type == session.Assistant && event.Sub == "" && event.Seq > update.Draft.After {
			update.Draft = agent.DraftText{} // the reply is whole by now
		}
	}
	return update, err
}

// EndOfLong returns a long session's last events without loading the rest, and none of a short one.
func (a *Agent) EndOfLong(id string) ([]session.Event, error) {
	const long, last = 1000, 40
	store, err := a.core.store()
	if err != nil {
		return nil, err
	}
	events, err := store.Tail(id, long, last)
	return shown(events), err
}

// shown copies events, without what only the model needs.
func shown(events []session.Event) []session.Event {
	events = append([]session.Event{}, events...)
	for i, event := range events {
		events[i].Native, events[i].Memo = nil, verify.ShownMemo(event.Memo)
	}
	return events
}

// Stop ends a session's turn, with any command that it runs or has left running. It does not wait.
func (a *Agent) Stop(id string) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	if !open.stop() && open.log.Store().Claimed(id) {
		return session.ErrBusy
	}
	return nil
}

// Answer replies to the card with that approval id.
func (a *Agent) Answer(id, approval string, answer policy.Answer) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	return open.approvals.Answer(approval, answer)
}

// Dismiss refuses a card because there is nobody to answer it.
func (a *Agent) Dismiss(id, approval string) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	return open.approvals.Dismiss(approval)
}

func (a *Agent) activity(store *session.Store, id string) Activity {
	a.mu.Lock()
	open := a.open[id]
	a.mu.Unlock()
	switch {
	case open != nil && open.approvals.Waiting() != "":
		return NeedsYou
	case open != nil && open.working():
		return Working
	case (open == nil || !open.isOperating.Load()) && store.Claimed(id):
		return Elsewhere
	}
	return Idle
}

// followUp makes the receiver look again, since another process sends no notices.
func (a *Agent) followUp(notice Notice) {
	time.AfterFunc(followInterval, func() { a.core.notices.send(notice) })
}

func (a *Agent) session(id string) (*openSession, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, errors.New("the app is closing")
	}
	if open := a.open[id]; open != nil {
		open.used = time.Now()
		return open, nil
	}
	store, err := a.core.store()
	if err != nil {
		return nil, err
	}
	log, err := store.Load(id)
	if errors.Is(err, session.ErrNotFound) {
		return nil, fmt.Errorf("there is no session %q in %s. Check the id, and DUSCODE_HOME", id, a.core.home)
	} else if err != nil {
		return nil, err
	}
	a.open[id] = newOpenSession(a.core, log)
	a.evict(time.Now())
	return a.open[id], nil
}

func (a *Agent) closeAll() {
	a.mu.Lock()
	all := a.open
	a.open, a.closed = nil, true
	a.mu.Unlock()
	for _, open := range all {
		a.closing.Go(open.close)
	}
	a.closing.Wait()
}
