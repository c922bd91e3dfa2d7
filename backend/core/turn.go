package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"duscode/backend/agent"
	"duscode/backend/browser"
	"duscode/backend/fence"
	"duscode/backend/guidance"
	"duscode/backend/model"
	"duscode/backend/netguard"
	"duscode/backend/session"
	"duscode/backend/tool"
	"duscode/backend/vault"
	"duscode/backend/web"
	"duscode/backend/workspace"
)

// turn is the wiring of one turn: the agent, its gate and its tools.
type turn struct {
	*place
	log     *session.Log
	model   model.Info
	apps    *turnApps
	agent   *agent.Agent
	browser *browser.Session
	skills  guidance.Skills
}

// newTurn fails before anything is logged if the turn could not work. The
// caller holds the session's lock and claim.
func (o *openSession) newTurn(budget float64) (*turn, error) {
	c := o.core
	if err := o.recoverTurn(); err != nil {
		return nil, err
	}
	project, err := projectDir(o.log.Project())
	if err != nil {
		return nil, err
	}
	settings, err := c.settings.Get()
	if err != nil {
		return nil, err
	}
	chosen, err := c.Models.connect(o.log.State().Model)
	// The vault remembers a refusal, and the user may have unlocked the keyring since.
	if errors.Is(err, vault.ErrLocked) && c.vault.Status().Protection == vault.ByKeyring && c.vault.Unlock("") == nil {
		chosen, err = c.Models.connect(o.log.State().Model)
	}
	if err != nil {
		return nil, err
	}
	if err := o.configure(Choices{Untrusted: isUntrusted(settings, project)}); err != nil {
		return nil, err
	}
	if err := o.settle(); err != nil {
		return nil, err
	}
	t := &turn{place: o.place, log: o.log, model: chosen.Info(), browser: o.openBrowser()}
	chosenByUser := &permissions{core: c, project: project, last: settings}
	t.apps = c.Connectors.begin(t.place, project, chosenByUser)
	t.skills = guidance.FindSkills(t.root.Dir(), c.home, c.hidden)
	t.skills.Untrusted = o.log.State().Untrusted
	checkpoints := &checkpointer{session: o, recorder: t.recorder}
	c.probing.Go(c.cleanUpCheckpoints)
	nested := &guidance.Nested{Root: t.root, Log: o.log, Mask: func(text string) string { return t.secrets.masker().Mask(text) }}
	steer := func(message Message) error { return errors.Join(checkpoints.finish(), t.logMessage(message)) }
	t.box.Warm()
	c.probing.Go(func() { c.sandbox() }) // The model thinks meanwhile.
	t.secrets.survey()
	t.agent = &agent.Agent{
		Model: c.Models.connect, Draft: o.draft, Inspector: t.gate, Steered: o.inbox.waitingOrClose,
		Briefing: func() string { return strings.TrimSpace(t.apps.briefing() + "\n\n" + t.skills.Briefing()) },
		Catch:    func() error { return errors.Join(nested.Catch(), o.inbox.drain(steer)) },
		Finish:   func() error { return errors.Join(checkpoints.finish(), o.inbox.close(t.logMessage)) },
		Gate: &tool.Gate{
			Log: o.log, Approvals: o.approvals, Masker: t.secrets.masker, SpillDir: t.temp,
			Reviewer: c.Models.connect, Provenance: &t.provenance,
			Permissions: t.apps, BeforeRun: checkpoints.beforeRun,
			Meter: &session.Meter{Log: o.log, Price: c.Models.price, Budget: func() session.Budget {
				now := chosenByUser.settings()
				return session.Budget{Session: cmp.Or(budget, now.SessionCap), Day: now.DayCap}
			}},
		},
	}
	t.agent.Gate.Tools = t.tools(c)
	return t, errors.Join(t.logSystemPrompt(), t.apps.warn(t.log))
}

func (t *turn) tools(c *Core) *tool.Catalogue {
	work := workspace.New(workspace.Config{
		Root: t.root, Temp: t.temp, Box: t.box, Untrusted: t.log.State().Untrusted, Masker: t.secrets.masker,
		FindSecrets: t.secrets.findAll, FindPastSecrets: sync.OnceFunc(func() { t.secrets.findInHistory(t.life) }),
		Sandboxed:  func() bool { return c.sandbox().Available },
		IsRegistry: func(_ context.Context, target netguard.Target) bool { return c.isRegistry(target) },
	})
	for _, event := range t.log.After(0) {
		if event.Memo != nil {
			work.Recall(event.Memo)
		}
	}
	check, unlisted := t.checkTools(c, work)
	unlisted = append(append(unlisted, t.agent.Tools()...), t.skills.Tool())
	listed := slices.Concat(work.Tools(), []tool.Tool{web.Fetch(c.guard)}, t.browserTools(), []tool.Tool{check})
	return tool.NewCatalogue(t.apps.visible(listed), func() []tool.Tool { return slices.Concat(t.apps.visible(slices.Clone(unlisted)), t.apps.tools()) })
}

// logSystemPrompt writes it once, and again if the project's instructions have since become untrusted.
func (t *turn) logSystemPrompt() error {
	untrusted := t.log.State().Untrusted
	if slices.ContainsFunc(t.log.After(0), func(event session.Event) bool {
		return event.Type == session.System && event.Sub == "" && (!untrusted || event.Untrusted || event.Source != "")
	}) {
		return nil
	}
	setting := agent.Setting{Project: t.root.Dir(), Today: time.Now(), Untrusted: untrusted}
	setting.InstructionsFile, setting.Instructions = guidance.Instructions(t.root, ".")
	setting.Instructions, _ = fence.Cut(t.secrets.masker().Mask(setting.Instructions), guidance.InstructionsAtMost)
	event := session.Event{Type: session.System, Text: agent.SystemPrompt(setting), Untrusted: untrusted}
	if untrusted && setting.Instructions != "" {
		event.Source, event.Planted = setting.InstructionsFile, fence.Planted(setting.Instructions)
	}
	return t.log.Append(event)
}
