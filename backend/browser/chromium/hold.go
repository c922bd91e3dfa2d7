package chromium

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/mxschmitt/playwright-go"
)

const everyAddress = "**/*"

// Request is a request that may change something: any but GET, HEAD and OPTIONS.
type Request struct {
	Method, URL string
	// OfLocalApp says that a local app's page made it, or a frame in one.
	OfLocalApp bool
	// Kind is "document", "fetch", "xhr", "ping" and so on.
	Kind string
	// IsPageNavigation says that it loads a tab's next document, and not a frame's.
	IsPageNavigation bool
	Body             []byte
}

// Hold keeps each state-changing request of the client's pages from leaving until allow has
// returned true, which may take as long as the user does. It lasts until stop is called, and
// turns the HTTP cache off meanwhile. It does not see a WebSocket's messages.
func (c *Client) Hold(ctx context.Context, allow func(Request) bool) (stop func(), err error) {
	if !c.judge.CompareAndSwap(nil, &allow) {
		return nil, errors.New("the browser's requests are already being held")
	}
	stop = func() {
		if c.judge.CompareAndSwap(&allow, nil) {
			for _, s := range c.running() {
				go s.stopHolding()
			}
		}
	}
	for _, s := range c.running() {
		if _, err := Await(ctx, func() (any, error) { return nil, s.startHolding() }); err != nil {
			stop()
			return nil, err
		}
	}
	return stop, nil
}

func (s *space) startHolding() error {
	s.routing.Lock()
	defer s.routing.Unlock()
	if s.holding {
		return nil
	}
	err := s.context.Route(everyAddress, s.judge)
	s.holding = err == nil
	return err
}

// stopHolding leaves the route in place while a request waits, since removing it would let that one go.
func (s *space) stopHolding() {
	s.routing.Lock()
	defer s.routing.Unlock()
	if s.holding && s.client.judge.Load() == nil && s.waiting.Load() == 0 {
		s.holding = s.context.Unroute(everyAddress) != nil
	}
}

func (s *space) judge(route playwright.Route) {
	s.waiting.Add(1)
	allow, request := s.client.judge.Load(), route.Request()
	go func() {
		// Either answer fails only if the page has given the request up.
		if allow == nil || slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method()) || (*allow)(s.describe(request)) {
			_ = route.Continue()
		} else {
			_ = route.Abort("aborted")
		}
		s.waiting.Add(-1)
		s.stopHolding()
	}()
}

func (s *space) describe(request playwright.Request) Request {
	described := Request{Method: request.Method(), URL: request.URL(), Kind: request.ResourceType(), OfLocalApp: s.zone == local}
	if request.IsNavigationRequest() {
		frame := request.Frame()
		described.IsPageNavigation = frame != nil && frame.ParentFrame() == nil
	}
	described.Body, _ = request.PostDataBuffer() // a body that cannot be read is shown as none
	return described
}
