package connectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"duscode/backend/connectors/rest"
	"duscode/backend/files"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// Place is the project that a turn works in.
type Place struct {
	// Root is the one way to its files, for attachments, uploads and downloads.
	Root *files.Root
	// Temp is the session's temporary folder.
	Temp string
	// Off reports whether the project turns an app off. It may be nil.
	Off func(id string) bool

	home string // the Duscode folder
}

// Turn is the apps as one turn uses them.
type Turn struct {
	Place
	registry *Registry

	mu      sync.Mutex
	bound   map[string]tool.Tool
	opened  map[string]*opened
	tallies map[string]int
}

type opened struct {
	account  *Account
	provider any
}

// Begin starts a turn, which the caller closes.
func (r *Registry) Begin(place Place) *Turn {
	place.home = r.Home
	return &Turn{Place: place, registry: r, bound: map[string]tool.Tool{}, opened: map[string]*opened{}, tallies: map[string]int{}}
}

// Close closes the providers that were used.
func (t *Turn) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, open := range t.opened {
		if closer, ok := open.provider.(io.Closer); ok {
			_ = closer.Close()
		}
	}
	clear(t.opened)
}

// Tally adds to a count that lasts for the turn, and returns the sum. It lets single changes add up to many.
func (t *Turn) Tally(name string, add int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tallies[name] += add
	return t.tallies[name]
}

// Allows reports whether neither the user nor the project turned an app off.
func (t *Turn) Allows(id string) bool { return !t.registry.Off(id) && (t.Off == nil || !t.Off(id)) }

// choices lists the accounts that may be used now, of the apps with such a tool.
func (t *Turn) choices(has func(Tool) bool) []choice {
	all, _ := t.registry.store.get() // Settings reports a broken file
	if len(all.Apps) == 0 {
		return nil
	}
	var choices []choice
	apps := t.registry.Apps()
	for i := range apps {
		if own := apps[i].choices(all); len(own) > 0 && slices.ContainsFunc(apps[i].Tools, has) && t.Allows(apps[i].ID) {
			choices = append(choices, own...)
		}
	}
	return choices
}

// Offers returns the tools of the apps that may be used now. It opens no vault.
func (t *Turn) Offers() []Offer {
	var offers []Offer
	accounts, seen := map[string][]choice{}, map[string]bool{}
	for _, c := range t.choices(func(Tool) bool { return true }) {
		counted := map[string]bool{}
		for _, own := range c.app.Tools {
			id := own.prefix()
			if len(accounts[id]) == 0 {
				offers = append(offers, Offer{ID: id, Line: strings.TrimSuffix(c.app.Description, ".")})
			}
			if !counted[id] {
				accounts[id], counted[id] = append(accounts[id], c), true
			}
			if at := slices.IndexFunc(offers, func(offer Offer) bool { return offer.ID == id }); !seen[own.Name] {
				offers[at].Tools, seen[own.Name] = append(offers[at].Tools, t.bind(own)), true
			}
		}
	}
	for i, offer := range offers {
		if own := accounts[offer.ID]; len(own) > 1 {
			offers[i].Line += " (account: " + names(own) + ")"
		}
	}
	return offers
}

func (t *Turn) bind(own Tool) tool.Tool {
	t.mu.Lock()
	defer t.mu.Unlock()
	bound, known := t.bound[own.Name]
	if !known {
		bound = own.bind(t, own).From(own.prefix())
		bound.Concurrent, bound.Fetches, bound.SharesCard = own.Class == Read, own.Fetches, own.Class == Confirm
		t.bound[own.Name] = bound
	}
	return bound
}

func (t *Turn) open(c choice) (*opened, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := fmt.Sprint(c.Key, c.Connected)
	if open := t.opened[key]; open != nil {
		return open, nil
	}
	account, err := t.registry.load(c.app, c.AccountEntry)
	if err != nil {
		return nil, err
	}
	provider, err := c.app.Open(account)
	if err != nil {
		return nil, err
	}
	t.opened[key] = &opened{account, provider}
	return t.opened[key], nil
}

// prepare makes the intent from the tool's class, so that no tool can understate what it does.
func (t *Turn) prepare(own Tool, account string, prepare func(*opened) (Step, error)) (tool.Action, error) {
	named := func(other Tool) bool { return other.Name == own.Name }
	chosen, err := choose(t.choices(named), account)
	if err != nil {
		return tool.Action{}, err
	}
	var step Step
	open, err := t.open(chosen)
	if err == nil {
		step, err = prepare(open)
	}
	if err != nil {
		return tool.Action{}, t.explain(chosen, err)
	}
	act := policy.Act{Effect: own.Class.Effect(), Target: chosen.app.ID}
	if step.Confirm != "" {
		act.Effect, act.Reason, act.BeyondTool = policy.Outward, step.Confirm, own.Class != Confirm && !step.OnlyMany
	}
	intent := policy.Intent{
		Summary: step.Summary, Title: step.Title, Acts: append([]policy.Act{act}, step.Acts...), Items: step.Items,
		Fields: append([]policy.Field{policy.Text("Account", chosen.label())}, step.Fields...),
	}
	return tool.Do(intent, func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		if _, err := choose(t.choices(named), chosen.Key); err != nil {
			return tool.Result{}, errors.New("the account was disconnected or turned off meanwhile, so nothing was done")
		}
		result, err := step.Run(ctx, call)
		t.registry.Touch(chosen.app.ID)
		if err == nil && chosen.Expired {
			t.registry.markExpired(chosen.app.ID, chosen.savedAccount, false)
		}
		result.Source = cmp.Or(result.Source, chosen.app.Name)
		if result.Undo != nil {
			result.Undo.App, result.Undo.Account = chosen.app.ID, chosen.Key
		}
		// The gate says so itself after Stop or a timeout.
		if errors.Is(err, rest.ErrUnknownOutcome) && (act.Effect != policy.Outward || ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded)) {
			result.Note = strings.TrimSpace(result.Note + " " + tool.UnknownOutcome)
		}
		return result, t.explain(chosen, err)
	}), nil
}

func (t *Turn) explain(c choice, err error) error {
	if !errors.Is(err, ErrExpired) {
		return err
	}
	t.registry.markExpired(c.app.ID, c.savedAccount, true)
	return fmt.Errorf("%s: %w. The user can choose Reconnect in Settings → Apps & connectors", c.label(), ErrExpired)
}

// Undo puts back the change that a tool made. The user asked for it, so nothing is judged.
func (r *Registry) Undo(ctx context.Context, toolName string, undo session.Undo) error {
	app, err := r.app(undo.App)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(app.Tools, func(own Tool) bool { return own.Name == toolName && own.undo != nil })
	if at < 0 {
		return errors.New("this change cannot be undone from Duscode")
	}
	all, err := r.store.get()
	if err != nil {
		return err
	}
	chosen, err := choose(app.choices(all), undo.Account)
	if err != nil {
		return fmt.Errorf("that account of %s is no longer connected", app.Name)
	}
	turn := r.Begin(Place{})
	defer turn.Close()
	open, err := turn.open(chosen)
	if err == nil {
		err = app.Tools[at].undo(ctx, open.provider, undo.Data)
	}
	return turn.explain(chosen, err)
}
