package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/files"
	"duscode/backend/lazyregexp"
	"duscode/backend/policy"
	"duscode/backend/tool"
	"duscode/backend/vault"
)

const (
	mostStepsInCall = 40
	mostStepsInTask = 200
)

const browserDescription = `Use the page in the Browser panel. Steps run in order and stop at the first failure. Each result says what changed, so batch steps and do not look after each. Actions:
look: lists what is in view as [12] button "Save"
find {text}: searches the whole page
open {url}, back, forward
click, hover {element, or x,y}; amount 2 double-clicks; key: Shift, or ContextMenu for a right click
type {element, text, or secret: a vault name}: replaces the content; a final \n presses Enter
select {element, text: the option}
press {key: Enter, Control+a; amount?}
drag {element or x,y; to: an element, or to_x,to_y}
scroll {direction: down, up, left, right, top, bottom; amount?: screens; element?}
upload {element, text: a project file}
dialog {accept, text?}: answers an alert, confirm or prompt
tab {text?: a tab's number, or close}
wait {text, or amount: seconds}
sign_in {text?: the account}: a saved login, or the user signs in; text "user" hands them the page, as for 2FA or a CAPTCHA
Any step takes expect: text that must be on the page afterwards.`

// Task is what the tools need for one turn.
type Task struct {
	// Root is where uploads come from.
	Root *files.Root
	// Temp is the session's temp folder, which downloads go to.
	Temp  string
	Ports Ports
	// Vault holds the saved logins and the secrets that may be typed. It may be nil.
	Vault *vault.Vault
	// SeesImages adds a screenshot to each look.
	SeesImages bool
	// Untrusted makes the session's own preview count as a website does.
	Untrusted bool
	// Mask hides secrets in the panel's captions. It may be nil.
	Mask func(string) string
}

// task is a Task under way.
type task struct {
	Task
	*Session
	steps     int
	last      string // the latest step that changed nothing
	repeats   int
	lastLogin loginChoice
	// checking marks a Probe's.
	checking bool
	// observed, if set, is given each step's outcome.
	observed func(tab.Outcome)
}

// Tools returns open_url and browser for one turn.
func (s *Session) Tools(config Task) []tool.Tool {
	s.local.use(config.Ports)
	t := &task{Task: config, Session: s}
	return []tool.Tool{
		tool.New("open_url", "Open a page in a tab of the Browser panel, where the user sees it. Returns a look at it.", t.prepareOpen).Fetching(),
		tool.New("browser", browserDescription, t.prepareSteps).Fetching(),
	}
}

type openArguments struct {
	URL string `json:"url"`
}

func (t *task) prepareOpen(_ context.Context, arguments openArguments) (tool.Action, error) {
	aimed, err := aimOpening(tab.Step{Action: tab.Open, URL: arguments.URL})
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Do(risk.ClassifyOpen(aimed.Destination, t.sitesFor(nil)), func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		return (&batch{task: t, call: call, opensTab: true}).run(ctx, []tab.Step{aimed.Step})
	}), nil
}

type stepsArguments struct {
	Steps []tab.Step `json:"steps"`
}

func (t *task) prepareSteps(_ context.Context, arguments stepsArguments) (tool.Action, error) {
	steps := arguments.Steps
	if len(steps) == 0 {
		return tool.Action{}, errors.New(`give at least one step, such as {"action":"look"}`)
	}
	if len(steps) > mostStepsInCall {
		return tool.Action{}, fmt.Errorf("a call takes at most %d steps", mostStepsInCall)
	}
	actions := make([]string, len(steps))
	for i, step := range steps {
		actions[i] = string(step.Action)
	}
	// The call itself does nothing: each step is judged when its target is known.
	intent := policy.To(policy.Read, "", "Browser: "+strings.Join(actions, ", "))
	return tool.Do(intent, func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		return (&batch{task: t, call: call}).run(ctx, steps)
	}), nil
}

var browsingWords = lazyregexp.New(`(?i)\b(browser|browse|preview)\b|\b(open|visit|go to|look at|show me|sign in|log in|click)\b.{0,40}(https?://|localhost|\.(com|org|net|io|dev|app)\b)`)

// WarmFor starts the browser if a user's message suggests that Dus will want it.
func (s *Session) WarmFor(message string) {
	go func() {
		if browsingWords().MatchString(message) {
			s.Warm()
		}
	}()
}
