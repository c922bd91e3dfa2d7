package core

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"duscode/backend/agent"
	"duscode/backend/session"
	"duscode/backend/tool"
)

var errWorking = errors.New("this session is still working. Wait for it, or press Stop")

// openSession is a session that this process has loaded.
type openSession struct {
	core      *Core
	log       *session.Log
	approvals *tool.Approvals
	draft     *agent.Draft
	inbox     inbox
	used      time.Time // guarded by Agent.mu

	browser sessionBrowser

	// operation is held from the start to the end of an undo, commit or the like, and while a turn starts. It is taken before mu.
	operation   sync.Mutex
	isOperating atomic.Bool

	mu     sync.Mutex
	place  *place             // made by the first turn
	cancel context.CancelFunc // set while a turn runs
	done   chan struct{}      // closed once that turn has let go of everything
}

func newOpenSession(core *Core, log *session.Log) *openSession {
	open := &openSession{core: core, log: log, approvals: tool.NewApprovals(), used: time.Now()}
	open.draft = &agent.Draft{Changed: func() { core.notices.send(Notice{Topic: SessionChanged, Session: log.ID()}) }}
	log.OnChange(open.changed)
	return open
}

func (o *openSession) changed() {
	o.core.notices.send(Notice{Topic: SessionChanged, Session: o.log.ID()})
	o.core.notices.send(Notice{Topic: SessionsChanged})
}

func (o *openSession) configure(choices Choices) error {
	if err := o.log.CatchUp(); err != nil {
		return err
	}
	state := o.log.State()
	event, err := choices.over(state)
	if err != nil || event.Model == state.Model && event.Mode == state.Mode && event.Untrusted == state.Untrusted {
		return err
	}
	return o.log.Append(event)
}

// refresh catches up, and closes a turn whose process has died.
func (o *openSession) refresh() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.log.CatchUp(); err != nil || o.cancel != nil || !o.log.State().MidTurn {
		return err
	}
	release, err := o.log.Claim()
	if errors.Is(err, session.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	return o.recoverTurn()
}

// recoverTurn closes what a crash left open. The caller holds the session's claim.
func (o *openSession) recoverTurn() error {
	if err := o.summarizeOpenRecord(); err != nil {
		return err
	}
	return agent.Recover(o.log)
}

// withSessionLock does work on a session while no turn runs in it, in any process.
func (a *Agent) withSessionLock(id string, work func(*openSession) error) error {
	open, err := a.session(id)
	if err != nil {
		return err
	}
	defer open.changed()
	open.operation.Lock()
	defer open.operation.Unlock()
	open.isOperating.Store(true)
	defer open.isOperating.Store(false)
	open.mu.Lock()
	defer open.mu.Unlock()
	release, err := open.claim()
	if err != nil {
		return err
	}
	defer release()
	if err := open.recoverTurn(); err != nil {
		return err
	}
	return work(open)
}

// runUnlocked runs slow work without o.mu, which Stop and the session list need. The caller holds o.mu and the session's claim.
func (o *openSession) runUnlocked(work func() error) error {
	o.mu.Unlock()
	defer o.mu.Lock()
	return work()
}

// claim reserves the session. The caller holds o.mu.
func (o *openSession) claim() (release func(), err error) {
	if done := o.done; o.cancel != nil && !o.inbox.isOpen() {
		// The last turn is ending, and is about to let go.
		o.mu.Unlock()
		<-done
		o.mu.Lock()
	}
	if o.cancel != nil {
		return nil, errWorking
	}
	return o.log.Claim()
}

// begin claims the session, calls opening to log what starts the turn, and leaves work running.
func (o *openSession) begin(budget float64, opening func(*turn) error, work func(*agent.Agent, context.Context) error) error {
	o.operation.Lock()
	defer o.operation.Unlock()
	o.mu.Lock()
	defer o.mu.Unlock()
	release, err := o.claim()
	if err != nil {
		return err
	}
	turn, err := o.newTurn(budget)
	if err == nil {
		err = opening(turn)
	}
	if err != nil {
		release()
		return err
	}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	o.cancel, o.done = cancel, done
	o.inbox.reopen()
	announceEnd := turn.announceCards(o.approvals)
	go func() {
		if err := work(turn.agent, ctx); err != nil {
			slog.Error("the end of a turn could not be saved", "error", err)
		}
		announceEnd()
		turn.apps.Close()
		cancel()
		o.mu.Lock()
		release()
		o.cancel = nil
		o.mu.Unlock()
		close(done)
		o.changed()
	}()
	return nil
}

func (o *openSession) working() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.cancel != nil
}

// stop reports whether there was a turn to stop.
func (o *openSession) stop() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cancel != nil {
		o.cancel()
	}
	if o.place != nil {
		o.place.box.EndBackground()
	}
	return o.cancel != nil
}

func (o *openSession) close() {
	o.stop()
	o.mu.Lock()
	done, place := o.done, o.place
	o.mu.Unlock()
	if done != nil {
		<-done
	}
	o.browser.close()
	if place != nil {
		place.close()
	}
}
