package browser

import (
	"context"
	"slices"
	"sync"
	"time"

	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/tool"
)

const (
	// interceptDuration is how long after a step its page's requests still count as that step's.
	interceptDuration = 30 * time.Second
	// backgroundReportTimeout is how long a request that would raise a card waits to be reported as a background request.
	backgroundReportTimeout = 30 * time.Millisecond
	backgroundReportTTL     = 5 * time.Second
	maxBackgroundReports    = 100
	maxTypedTexts           = 50
)

// interceptor tracks what pages do after Dus's steps, until the user takes the page.
type interceptor struct {
	mu     sync.Mutex
	call   *activeCall // nil while the user is in control
	latest stepContext
	// allowed holds the sites whose opening was allowed, and the hosts that a local app may reach.
	allowed           map[string]bool
	passwords         []string
	typedTexts        []string
	pendingInput      string
	backgroundReports []backgroundReport
	stopHolding       func()
	expiry            *time.Timer
}

// stepContext is what the latest steps leave behind.
type stepContext struct {
	// input is the latest step that gave a page input. expired says that interceptDuration has passed since.
	input   *inputStep
	expired bool
	// openingURL is the URL that Dus is opening in openingTab.
	openingURL string
	openingTab *tab.Tab
}

// formURL is where the latest step sent a form, or "".
func (c stepContext) formURL() string {
	if c.input == nil || !c.input.step.Submits {
		return ""
	}
	return c.input.step.Target.Form.Action
}

func (c stepContext) previewOnlyReason() string {
	if c.input == nil || c.expired {
		return ""
	}
	return c.input.previewOnlyReason
}

type backgroundReport struct {
	request    string
	receivedAt time.Time
}

func (i *interceptor) beginCall(ctx context.Context, call *tool.Call) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.call == nil || i.call.call != call {
		i.call = &activeCall{ctx: ctx, call: call, refused: map[string]error{}}
	}
}

// release lets the pages' requests pass unclassified.
func (i *interceptor) release() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.call, i.latest.input, i.pendingInput = nil, nil, ""
	i.endHold()
}

// endHold is called with mu held.
func (i *interceptor) endHold() {
	i.latest.expired = true
	if i.stopHolding != nil {
		i.stopHolding()
		i.stopHolding = nil
	}
}

func (i *interceptor) snapshot() (*activeCall, stepContext) {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.call, i.latest
}

func (i *interceptor) updateStep(update func(*stepContext)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	update(&i.latest)
}

func (i *interceptor) isAllowed(key string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.allowed[key]
}

func (i *interceptor) markAllowed(key string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.allowed == nil {
		i.allowed = map[string]bool{}
	}
	i.allowed[key] = key != ""
}

func (i *interceptor) notePassword(password string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if password != "" && !slices.Contains(i.passwords, password) {
		i.passwords = append(i.passwords, password)
	}
}

func (i *interceptor) hasTypedPassword() bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return len(i.passwords) > 0
}

// noteTypedText adds text to the pending input. If the step also activates a control, the pending input ends there.
func (i *interceptor) noteTypedText(text string, activates bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.pendingInput += text
	if len(text) == 1 { // text that is pressed key by key counts as a whole
		text = i.pendingInput
	}
	if text != "" && !slices.Contains(i.typedTexts, text) {
		i.typedTexts = append(i.typedTexts[max(0, len(i.typedTexts)+1-maxTypedTexts):], text)
	}
	if activates {
		i.pendingInput = ""
	}
}

func (i *interceptor) readPendingInput() string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.pendingInput
}

// withTypedText returns request with what Dus has typed.
func (i *interceptor) withTypedText(request risk.Request) risk.Request {
	i.mu.Lock()
	defer i.mu.Unlock()
	request.Typed, request.Passwords = slices.Clone(i.typedTexts), slices.Clone(i.passwords)
	return request
}

// noteBackgroundRequest takes a page's report, "METHOD URL", of a request that no input caused.
func (i *interceptor) noteBackgroundRequest(request string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.stopHolding != nil {
		recent := i.backgroundReports[max(0, len(i.backgroundReports)+1-maxBackgroundReports):]
		i.backgroundReports = append(recent, backgroundReport{request, time.Now()}) //nolint:gocritic // It drops the oldest.
	}
}

// takeBackgroundRequest consumes the report of request, waiting up to timeout for it.
func (i *interceptor) takeBackgroundRequest(request risk.Request, timeout time.Duration) bool {
	const pollInterval = 5 * time.Millisecond
	matches := func(report backgroundReport) bool {
		return report.request == request.Method+" "+request.URL && time.Since(report.receivedAt) < backgroundReportTTL
	}
	for deadline := time.Now().Add(timeout); ; time.Sleep(pollInterval) {
		i.mu.Lock()
		index := slices.IndexFunc(i.backgroundReports, matches)
		if index >= 0 {
			i.backgroundReports = slices.Delete(i.backgroundReports, index, index+1)
		}
		i.mu.Unlock()
		if index >= 0 || !time.Now().Before(deadline) {
			return index >= 0
		}
	}
}

// startStep makes input the latest step, and holds its page's requests if it needs that.
func (s *Session) startStep(ctx context.Context, input *inputStep) error {
	i := &s.interceptor
	i.mu.Lock()
	i.latest = stepContext{input: input}
	if i.expiry != nil {
		i.expiry.Stop()
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(interceptDuration, func() {
		i.mu.Lock()
		defer i.mu.Unlock()
		if i.expiry == expiry {
			i.endHold()
		}
	})
	i.expiry = expiry
	isHolding := i.stopHolding != nil
	i.mu.Unlock()
	if isHolding || !input.intercept {
		return nil
	}
	stop, err := s.client.Hold(ctx, s.allowRequest)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.stopHolding = stop
	return err
}
