package browser

import (
	"cmp"
	"context"
	"errors"
	"time"
)

const panelPatience = 5 * time.Second

var (
	errTakenOver = errors.New("the user took over during this step, so it may be unfinished. They have handed the page back")
	errNoPanel   = errors.New("the Browser panel is not on show, so the user cannot do that now. Tell them what is needed")
)

// TakeOver gives the user the page. Dus waits, and nothing is captured for it, until HandBack.
func (s *Session) TakeOver() {
	s.interceptor.release()
	s.change(func() {
		if s.handBack != nil {
			return
		}
		s.handBack, s.view.Step = make(chan struct{}), nil
		if s.yield != nil {
			s.yield()
		}
		for _, one := range s.tabs {
			one.SetPrivate(true)
		}
	})
}

// UserActs takes over for a click or a key, which may start one download.
func (s *Session) UserActs() {
	s.actedAt.Store(new(time.Now()))
	if !s.View().UserHasPage {
		s.TakeOver()
	}
}

// HandBack lets Dus go on.
func (s *Session) HandBack() {
	s.change(func() {
		if s.handBack == nil {
			return
		}
		for _, one := range s.tabs {
			one.SetPrivate(false)
		}
		close(s.handBack)
		s.handBack, s.view.Need = nil, ""
	})
	s.client.Save()
}

// withPage runs use once Dus has the page. If the user takes over meanwhile, what use saw is
// dropped, and the error is errTakenOver.
func (s *Session) withPage[T any](ctx context.Context, use func(context.Context) (T, error)) (T, error) {
	var nothing T
	own, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for {
		s.mu.Lock()
		handBack := s.handBack
		if handBack == nil {
			s.yield = func() { cancel(errTakenOver) }
		}
		s.mu.Unlock()
		if handBack == nil {
			break
		}
		// The user may have clicked in the page long ago, and would not know why nothing happens.
		if s.options.Watched != nil && !s.options.Watched() {
			s.change(func() {
				s.view.Opened, s.view.Need = s.view.Opened+1, cmp.Or(s.view.Need, "Hand the page back, so that Dus can go on.")
			})
		}
		select {
		case <-handBack:
		case <-ctx.Done():
			return nothing, ctx.Err()
		}
	}
	value, err := use(own)
	if errors.Is(context.Cause(own), errTakenOver) {
		return nothing, errTakenOver
	}
	return value, err
}

// needUser brings the panel forward, gives the user the page, and waits until they hand it back.
func (s *Session) needUser(ctx context.Context, reason string) error {
	if s.options.Watched == nil {
		return errNoPanel
	}
	s.change(func() { s.view.Opened++ })
	for deadline := time.Now().Add(panelPatience); !s.options.Watched(); time.Sleep(50 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return errNoPanel
		}
	}
	s.change(func() { s.view.Need = reason })
	defer s.change(func() { s.view.Need = "" })
	s.TakeOver()
	_, err := s.withPage(ctx, func(context.Context) (any, error) { return nil, nil })
	return err
}
