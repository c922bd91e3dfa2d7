package tab

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"

	"duscode/backend/browser/chromium"
)

const (
	worldName      = "duscode"
	answerPatience = 30 * time.Second
)

var (
	errDialog = errors.New("a dialog is open")
	// ErrUnresponsive is the error of a page that is stuck in a script.
	ErrUnresponsive = errors.New("the page does not respond; open it again")
)

type params = map[string]any

// session is a CDP session with the page, or with a frame that runs in another process.
type session struct {
	tab *Tab
	cdp playwright.CDPSession
}

// watch starts the agent in each of a session's frames, and follows its events.
func (t *Tab) watch(ctx context.Context, cdp playwright.CDPSession) (*session, error) {
	s := &session{t, cdp}
	cdp.On("event", s.receive)
	t.update(func() { t.sessions = append(t.sessions, s) })
	var setup errgroup.Group
	for method, arguments := range map[string]params{
		"Page.enable":                           nil,
		"Runtime.enable":                        nil,
		"Runtime.addBinding":                    {"name": trafficBinding, "executionContextName": worldName},
		"Network.enable":                        {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1},
		"Page.setInterceptFileChooserDialog":    {"enabled": true},
		"Page.addScriptToEvaluateOnNewDocument": {"source": agentScript, "worldName": worldName},
	} {
		setup.Go(func() error { return s.send(ctx, method, arguments, nil) })
	}
	return s, setup.Wait()
}

// send makes a call, and decodes its answer into result unless that is nil.
func (s *session) send(ctx context.Context, method string, arguments params, result any) error {
	t := s.tab
	t.mu.Lock()
	calm := t.calm
	t.mu.Unlock()
	if err := t.Page.Err(); err != nil {
		return err
	}
	if calm.Err() != nil {
		return errDialog
	}
	if arguments == nil {
		arguments = params{}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-ctx.Done():
		case <-calm.Done():
			cancel(errDialog)
		case <-t.Page.Gone():
			cancel(t.Page.Err())
		case <-time.After(answerPatience):
			cancel(ErrUnresponsive)
		}
	}()
	answer, err := chromium.Await(ctx, func() (any, error) { return s.cdp.Send(method, arguments) })
	switch {
	case err != nil && ctx.Err() == nil:
		return refusedError{err}
	case err != nil || result == nil:
		return err
	}
	return chromium.Recode(answer, result)
}

// send makes a call to the page's own session, which takes all input.
func (t *Tab) send(ctx context.Context, method string, arguments params, result any) error {
	t.mu.Lock()
	own := t.sessions[0]
	t.mu.Unlock()
	return own.send(ctx, method, arguments, result)
}

// refusedError is the browser's own refusal of a call, most often because the document has gone.
type refusedError struct{ error }

func refused(err error) bool { return errors.As(err, new(refusedError)) }

// attachRemoteFrames opens a session with each frame that has moved to a process of its own.
func (t *Tab) attachRemoteFrames(ctx context.Context) {
	for _, frame := range t.Page.Frames() {
		t.mu.Lock()
		known := t.remote[frame] != nil
		t.mu.Unlock()
		if known || frame.ParentFrame() == nil {
			continue
		}
		cdp, err := chromium.Await(ctx, func() (playwright.CDPSession, error) { return t.Page.Context().NewCDPSession(frame) })
		if err != nil {
			continue // it shares its parent's process
		}
		s, _ := t.watch(ctx, cdp) // a frame that cannot be watched is reported as unreadable
		t.update(func() { t.remote[frame] = s })
		cdp.OnClose(func(playwright.CDPSession) {
			t.update(func() {
				delete(t.remote, frame)
				t.sessions = slices.DeleteFunc(slices.Clone(t.sessions), func(other *session) bool { return other == s })
				t.forget(func(w *world) bool { return w.session == s })
			})
		})
	}
}
