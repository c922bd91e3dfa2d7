package tab

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"duscode/backend/browser/chromium"
)

// event holds the fields that are read from any of the browser's events.
type event struct {
	FrameID, RequestID, Type, URL, Disposition, Mode, ErrorText, ExecutionContextUniqueID string

	Name, Payload      string
	ExecutionContextID int

	BackendNodeID int
	Canceled      bool
	Data          any
	Args          []remoteObject
	Request       struct{ URL, Method string }
	Response      struct{ Status int }
	Frame         struct{ ID, URL, URLFragment, UnreachableURL string }
	Context       struct {
		ID             int
		Name, UniqueID string
		AuxData        struct{ FrameID string }
	}
	ExceptionDetails struct {
		Text      string
		Exception remoteObject
	}
}

// receive runs on the goroutine that reads from the browser.
func (s *session) receive(message map[string]any) {
	method, _ := message["method"].(string)
	var e event
	if handle := s.handler(method); handle != nil && chromium.Recode(message["params"], &e) == nil {
		s.tab.update(func() { handle(&e) })
	}
}

// handler returns what to do, with the tab's lock held, at an event.
func (s *session) handler(method string) func(*event) {
	t := s.tab
	switch method {
	case "Runtime.executionContextCreated":
		return s.worldCreated
	case "Runtime.executionContextDestroyed":
		return func(e *event) { t.forget(func(w *world) bool { return w.unique == e.ExecutionContextUniqueID }) }
	case "Runtime.executionContextsCleared":
		return func(*event) { t.forget(func(w *world) bool { return w.session == s }) }
	case "Runtime.bindingCalled":
		return s.handleTrafficReport
	case "Runtime.consoleAPICalled":
		return t.logged
	case "Runtime.exceptionThrown":
		return t.thrown
	case "Network.requestWillBeSent":
		return t.requested
	case "Network.responseReceived":
		return t.answered
	case "Network.loadingFinished", "Network.loadingFailed":
		return t.requestEnded
	case "Page.frameRequestedNavigation":
		return t.navigationRequested
	case "Page.frameStartedLoading":
		return t.loadingStarted
	case "Page.frameNavigated":
		return t.navigated
	case "Page.navigatedWithinDocument":
		return t.navigatedWithin
	case "Page.domContentEventFired":
		return func(*event) { s.parsed() }
	case "Page.frameStoppedLoading", "Page.frameDetached":
		return t.loadingStopped
	case "Page.windowOpen":
		return func(*event) { t.loading.offspring = true }
	case "Page.javascriptDialogClosed":
		return func(*event) { t.dialogClosed() }
	case "Page.fileChooserOpened":
		return t.chooserOpened
	case "Input.dragIntercepted":
		return func(e *event) { t.dragged = e.Data }
	}
	return nil
}

func (s *session) worldCreated(e *event) {
	if e.Context.Name != worldName {
		return
	}
	t, frame := s.tab, e.Context.AuxData.FrameID
	t.forget(func(w *world) bool { return w.frame == frame })
	t.worlds[frame] = &world{
		session: s, frame: frame, id: e.Context.ID, unique: e.Context.UniqueID, frames: map[int]string{}, numbers: map[int]int{},
	}
}

func (t *Tab) logged(e *event) {
	if e.Type != "error" && e.Type != "assert" {
		return
	}
	words := make([]string, len(e.Args))
	for i, argument := range e.Args {
		words[i] = argument.text()
	}
	t.report(Fault{ConsoleError, strings.Join(words, " ")})
}

func (t *Tab) thrown(e *event) {
	t.report(Fault{UncaughtError, cmp.Or(e.ExceptionDetails.Exception.text(), e.ExceptionDetails.Text)})
}

func (o remoteObject) text() string {
	if o.Value == nil {
		return o.Description
	}
	return fmt.Sprint(o.Value)
}

func (t *Tab) requested(e *event) {
	if !strings.HasPrefix(e.Request.URL, "http") || strings.HasSuffix(e.Request.URL, "/favicon.ico") {
		return
	}
	page := e.Type == "Document" && e.FrameID == t.mainFrame
	t.loading.requests[e.RequestID] = request{e.Request.Method + " " + e.Request.URL, page}
	if e.Type == "Script" || e.Type == "Stylesheet" {
		t.loading.parts[e.RequestID] = true
	}
}

func (t *Tab) answered(e *event) {
	sent, known := t.loading.requests[e.RequestID]
	status := e.Response.Status
	if sent.page {
		t.loading.httpStatus = status
	}
	if known && status >= http.StatusBadRequest && !sent.page {
		t.report(Fault{FailedRequest, fmt.Sprintf("%d for %s", status, sent.line)})
	}
	if status >= http.StatusBadRequest || status == http.StatusNoContent {
		delete(t.loading.requests, e.RequestID)
	}
}

func (t *Tab) requestEnded(e *event) {
	sent, known := t.loading.requests[e.RequestID]
	delete(t.loading.requests, e.RequestID)
	delete(t.loading.parts, e.RequestID)
	switch {
	case !known || e.ErrorText == "":
	case !e.Canceled && e.ErrorText != abortedError:
		t.report(Fault{FailedRequest, e.ErrorText + " for " + sent.line})
	case sent.page:
		t.loading.offspring = true // it became a download, or moved to another tab
	}
}
