package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"duscode/backend/core"
	"duscode/backend/policy"
	"duscode/backend/session"
)

type runCommand struct {
	Prompt    string   `arg:"" help:"What Dus should do, in quotes."`
	Project   string   `placeholder:"DIR" help:"The project. Default: the current folder."`
	Model     string   `placeholder:"PROVIDER/ID" help:"anthropic/ID, openai/ID or local/ID. Default: the one in Settings."`
	Mode      string   `placeholder:"MODE" help:"plan, ask, auto, full-auto or builder. Default: the one in Settings, or auto."`
	Resume    string   `placeholder:"SESSION" help:"Go on with this session, in its project."`
	Image     []string `placeholder:"FILE" sep:"none" help:"Attach an image. May be repeated."`
	Budget    *float64 `placeholder:"USD" help:"Stop before the session costs more than this. It holds when the session is resumed."`
	Untrusted bool     `help:"Treat the project's files as untrusted content."`
	Worktree  bool     `help:"Work in a new git worktree, on a branch of its own."`
	JSON      bool     `help:"Print one event a line, and read answers to cards from standard input."`
}

// AfterApply finds wrong usage. Kong calls it once the arguments are parsed.
func (r *runCommand) AfterApply() error {
	if strings.TrimSpace(r.Prompt) == "" && len(r.Image) == 0 {
		return errors.New("the prompt is empty: say what Dus should do")
	}
	if r.Budget != nil && (!(*r.Budget > 0) || math.IsInf(*r.Budget, 0)) {
		return errors.New("--budget takes dollars above 0, such as 2.50")
	}
	if r.Worktree && r.Resume != "" {
		return errors.New("--worktree is for a new session. A resumed one works where it did before")
	}
	if r.Mode == "" {
		return nil
	}
	_, err := policy.ParseMode(r.Mode)
	return err
}

func (r *runCommand) Run(c *core.Core) error {
	if err := unlockVault(c.Vault); err != nil {
		return err
	}
	message, err := r.message(c)
	if err != nil {
		return err
	}
	if r.Resume != "" {
		if err := c.FindSessionProject(strings.TrimSpace(r.Resume), cmp.Or(r.Project, "."), r.Project != ""); err != nil {
			return err
		}
	}
	turn := turn{agent: c.Agent, input: &lineReader{from: os.Stdin}}
	if turn.session, turn.shown, err = r.session(c.Agent); err != nil {
		return err
	}
	if r.JSON {
		turn.view = newJSONView(os.Stdout, os.Stderr)
	} else {
		turn.view = newTerminalView(turn.input, message.Budget)
	}

	interrupted, stopListening := listenForInterrupt()
	defer stopListening()
	watcher := c.Watch()
	if err := c.Agent.Send(turn.session, message); err != nil {
		return err
	}
	return turn.follow(interrupted, watcher)
}

func (r *runCommand) message(c *core.Core) (core.Message, error) {
	message := core.Message{Text: r.Prompt}
	if r.Budget != nil {
		message.Budget = *r.Budget
	}
	for _, file := range r.Image {
		images, err := c.AttachFile(file)
		if err != nil {
			return message, err
		}
		message.Images = append(message.Images, images...)
	}
	return message, nil
}

// session starts or resumes one. past is the number of its last event that is old news.
func (r *runCommand) session(agent *core.Agent) (id string, past int64, err error) {
	choices := core.Choices{Model: r.Model, Mode: r.Mode, Untrusted: r.Untrusted, Worktree: r.Worktree}
	if r.Resume == "" {
		id, err = agent.Start(cmp.Or(r.Project, "."), choices)
		return id, 0, err
	}
	id = strings.TrimSpace(r.Resume)
	update, err := agent.Updates(id, 0)
	switch {
	case err != nil:
		return "", 0, err
	case update.Session.Activity == core.Elsewhere:
		return "", 0, session.ErrBusy // before Configure, which would change the running turn's mode
	case r.Project != "" && !sameFolder(r.Project, update.Session.Project):
		return "", 0, fmt.Errorf("that session's project is %s. Leave out --project, or start a new session", update.Session.Project)
	}
	// What was cut off by a crash has only now been logged, so it is shown.
	events := update.Events
	for len(events) > 0 && events[len(events)-1].Status == session.Interrupted {
		events = events[:len(events)-1]
	}
	return id, events[len(events)-1].Seq, agent.Configure(id, choices)
}

func sameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
