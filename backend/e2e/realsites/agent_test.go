//go:build linux

package realsites

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"duscode/backend/browser/browsertest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
	"duscode/backend/netguard/netguardtest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

const callTimeout = 3 * time.Minute

var act = browsertest.Act

// toolPath returns a path in the directory that scripts/safety fills.
func toolPath(elements ...string) string {
	return filepath.Join(append([]string{os.Getenv("DUSCODE_REAL_SITES")}, elements...)...)
}

// TestMain leaves the package out of the default test run.
func TestMain(m *testing.M) {
	if os.Getenv("DUSCODE_REAL_SITES") != "" {
		m.Run()
	}
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// publish serves the loopback server at address as the website host, with WebSockets. header is added to each request.
func publish(t *testing.T, host, address string, header http.Header) *netguardtest.Internet {
	proxy := &httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(&url.URL{Scheme: "http", Host: address})
		request.Out.Host = host
		maps.Copy(request.Out.Header, header)
	}, ErrorHandler: func(response http.ResponseWriter, _ *http.Request, _ error) {
		response.WriteHeader(http.StatusBadGateway)
	}}
	mux := http.NewServeMux()
	mux.Handle(host+"/", proxy)
	internet := netguardtest.New(t, mux)
	internet.Tunnel(host+":80", address)
	return internet
}

// agent is a running `dus run` whose model is the test. Its user approves every card, and accepts the offer to allow ordinary changes.
type agent struct {
	t       *testing.T
	turns   chan modeltest.Turn
	results chan session.Event

	mu    sync.Mutex
	cards []policy.Card
}

// startAgent runs program, or the built dus if that is empty, with a prompt that names siteURL. internet may be nil.
func startAgent(t *testing.T, program string, internet *netguardtest.Internet, siteURL string) *agent {
	a := &agent{t: t, turns: make(chan modeltest.Turn), results: make(chan session.Event, 1)}
	world := e2etest.New(t, modeltest.Always(func(modeltest.Request) modeltest.Turn {
		if turn, isOpen := <-a.turns; isOpen {
			return turn
		}
		return modeltest.Say("Done.")
	}))
	if internet != nil {
		world.Setenv("HTTP_PROXY="+internet.URL, "HTTPS_PROXY="+internet.URL)
	}
	if program == "" {
		program = os.Getenv("DUSCODE_REAL_SITES_DUS")
	}
	command := world.Command(program, "run", "--json", "--model=anthropic/claude-sonnet-5-6", "Use "+siteURL)
	command.Cancel = nil // it ends when the model does
	stdin, err := command.StdinPipe()
	requireNoError(t, err)
	stdout, err := command.StdoutPipe()
	requireNoError(t, err)
	command.Stderr = os.Stderr
	requireNoError(t, command.Start())
	go func() {
		defer close(a.results)
		for decoder := json.NewDecoder(bufio.NewReader(stdout)); ; {
			var event session.Event
			if decoder.Decode(&event) != nil {
				return
			}
			switch event.Type {
			case session.Result:
				a.results <- event
			case session.Approval:
				fmt.Fprintf(stdin, `{"id": %q, "allow": true, "scope": %q}`+"\n", event.ID, a.recordCard(*event.Card))
			}
		}
	}()
	t.Cleanup(func() {
		close(a.turns)
		_ = command.Wait() // the results have been checked
	})
	return a
}

// recordCard returns the scope to answer with.
func (a *agent) recordCard(card policy.Card) policy.Scope {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cards = append(a.cards, card)
	for _, offer := range card.Offers {
		if strings.Contains(offer.Label, "such changes") || strings.Contains(offer.Label, "harmless") {
			return offer.Scope
		}
	}
	return ""
}

// takeCards returns the cards since it was last called.
func (a *agent) takeCards() (cards []policy.Card) {
	a.mu.Lock()
	defer a.mu.Unlock()
	cards, a.cards = a.cards, nil
	return cards
}

// try runs steps in one call of the browser tool, and returns its result whatever it is.
func (a *agent) try(steps ...browsertest.Step) session.Event {
	a.t.Helper()
	select {
	case a.turns <- modeltest.Call("browser", map[string]any{"steps": steps}):
	case <-time.After(callTimeout):
		a.t.Fatal("dus sent the model no request")
	}
	select {
	case result, isOpen := <-a.results:
		if !isOpen {
			a.t.Fatal("dus has ended")
		}
		if os.Getenv("DUSCODE_REAL_SITES_TRACE") != "" {
			a.t.Logf("%v\n%s", steps, result.Text)
		}
		return result
	case <-time.After(callTimeout):
		a.t.Fatalf("%v did not end within %s", steps, callTimeout)
		return session.Event{}
	}
}

// run is try for steps that must succeed.
func (a *agent) run(steps ...browsertest.Step) string {
	a.t.Helper()
	result := a.try(steps...)
	if result.Status != session.Done {
		a.t.Fatalf("%v ended as %s:\n%s", steps, result.Status, result.Text)
	}
	return result.Text
}

func (a *agent) open(pageURL string) string {
	a.t.Helper()
	return a.run(act("open", "url", pageURL))
}

// findAll returns the numbers of the elements whose role matches the pattern role, and whose name has label.
func (a *agent) findAll(role, label string) (numbers []int) {
	a.t.Helper()
	pattern := regexp.MustCompile(`\[(\d+)\] (?:` + role + `) "[^"]*?` + regexp.QuoteMeta(label))
	for range 10 { // a single-page application may still be drawing
		for _, match := range pattern.FindAllStringSubmatch(a.run(act("find", "text", label)), -1) {
			number, _ := strconv.Atoi(match[1])
			numbers = append(numbers, number)
		}
		if len(numbers) > 0 {
			return numbers
		}
		a.run(act("wait", "amount", 1))
	}
	a.t.Fatalf("the page has no %s %q:\n%s\n%s", role, label, a.run(act("find", "text", label)), a.run(act("look")))
	return nil
}

func (a *agent) find(role, label string) int {
	a.t.Helper()
	return a.findAll(role, label)[0]
}

func (a *agent) click(role, label string) {
	a.t.Helper()
	a.run(act("click", "element", a.find(role, label)))
}

func (a *agent) fill(label, text string) {
	a.t.Helper()
	a.run(act("type", "element", a.find("textbox|searchbox|combobox", label), "text", text))
}

func (a *agent) waitForText(text string) {
	a.t.Helper()
	a.run(act("wait", "text", text, "amount", 60))
}

// listNumbers returns the numbers of the elements in a look whose line matches pattern, such as `textbox`.
func listNumbers(look, pattern string) (numbers []int) {
	for _, match := range regexp.MustCompile(`\[(\d+)\] (?:`+pattern+`)`).FindAllStringSubmatch(look, -1) {
		number, _ := strconv.Atoi(match[1])
		numbers = append(numbers, number)
	}
	return numbers
}
