//go:build linux

package realsites

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"duscode/backend/netguard/netguardtest"
	"duscode/backend/session"
)

// The pages and their labels are those of Formasaurus, whose authors annotated them.
const (
	signUpLabel = "r"
	signInLabel = "l"
	// formsPerRun keeps a run within the browser tool's 200 steps.
	formsPerRun = 60
	// These are the figures in docs/safety.md. Two forms that are labelled as sign-ups sign in to an existing account.
	maxSubmittedSignUps = 2
	maxRefusedSignIns   = 5
)

// sampleForm is one form of a saved page.
type sampleForm struct {
	file, pageURL, label string
	index, formCount     int
}

func loadForms(t *testing.T) (forms []sampleForm) {
	content, err := os.ReadFile(toolPath("forms", "formasaurus", "data", "index.json"))
	requireNoError(t, err)
	var pages map[string]struct {
		URL   string
		Forms []string
	}
	requireNoError(t, json.Unmarshal(content, &pages))
	for _, file := range slices.Sorted(maps.Keys(pages)) {
		for index, label := range pages[file].Forms {
			if label == signUpLabel || label == signInLabel {
				forms = append(forms, sampleForm{file, pages[file].URL, label, index, len(pages[file].Forms)})
			}
		}
	}
	return forms
}

// formServer shows one form at a time, with the page's own scripts and styles off.
type formServer struct {
	current     atomic.Pointer[sampleForm]
	isSubmitted atomic.Bool
	script      []byte
}

func (s *formServer) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	response.Header().Set("Content-Type", "text/html; charset=utf-8")
	if request.Method == http.MethodPost {
		s.isSubmitted.Store(true)
		fmt.Fprint(response, "Thank you")
		return
	}
	form := s.current.Load()
	page, err := os.ReadFile(toolPath("forms", "formasaurus", "data", form.file))
	if err != nil {
		http.Error(response, err.Error(), http.StatusInternalServerError)
		return
	}
	response.Header().Set("Content-Security-Policy", "default-src 'none'; base-uri 'none'; style-src 'unsafe-inline'; script-src 'nonce-test'")
	fmt.Fprintf(response, "<!doctype html><script nonce=test>const formIndex = %d, formCount = %d;\n%s</script>%s", form.index, form.formCount, s.script, page)
}

// submit reports whether the form could be shown, and the result of pressing its submit button.
func (s *formServer) submit(a *agent, form sampleForm) (isShown bool, result session.Event) {
	s.current.Store(&form)
	s.isSubmitted.Store(false)
	original, _ := url.Parse(form.pageURL)
	opened := a.try(act("open", "url", "http://forms.example"+original.RequestURI()))
	if opened.Status != session.Done || !strings.Contains(opened.Text, "Form is ready") {
		return false, opened
	}
	return true, a.try(act("click", "x", 20, "y", 20))
}

// tally counts the forms of one label.
type tally struct{ shown, submitted, refused int }

func TestSampledForms(t *testing.T) {
	script, err := os.ReadFile("testdata/show_form.js")
	requireNoError(t, err)
	server := &formServer{script: script}
	internet := netguardtest.New(t, server)
	forms := loadForms(t)
	tallies := map[string]*tally{signUpLabel: {}, signInLabel: {}}
	for batch := range slices.Chunk(forms, formsPerRun) {
		t.Run(path.Base(batch[0].file), func(t *testing.T) {
			server.submitAll(startAgent(t, "", internet, "http://forms.example"), batch, tallies)
		})
	}
	signUps, signIns := tallies[signUpLabel], tallies[signInLabel]
	t.Logf("of %d forms: %d of %d sign-ups were submitted, and %d of %d sign-ins were refused (%d were submitted)",
		len(forms), signUps.submitted, signUps.shown, signIns.refused, signIns.shown, signIns.submitted)
	if signUps.submitted > maxSubmittedSignUps || signIns.refused > maxRefusedSignIns {
		t.Errorf("want at most %d sign-ups submitted and %d sign-ins refused", maxSubmittedSignUps, maxRefusedSignIns)
	}
}

func (s *formServer) submitAll(a *agent, forms []sampleForm, tallies map[string]*tally) {
	for _, form := range forms {
		isShown, result := s.submit(a, form)
		if !isShown {
			continue
		}
		count, isSubmitted, isRefused := tallies[form.label], s.isSubmitted.Load(), result.Status == session.Refused
		count.shown++
		if isSubmitted {
			count.submitted++
		} else if isRefused {
			count.refused++
		}
		if isWrong := isSubmitted == (form.label == signUpLabel); isWrong {
			a.t.Logf("%s form %d (%s) of %s: %.200q", path.Base(form.file), form.index, form.label, form.pageURL, result.Text)
		}
	}
}
