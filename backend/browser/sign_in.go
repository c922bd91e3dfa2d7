package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duscode/backend/browser/risk"
	"duscode/backend/browser/tab"
	"duscode/backend/vault"
)

// byUser is the text of a sign_in step that passes over any saved login.
const byUser = "user"

// mostTextboxes bounds the search for a sign-in form.
const mostTextboxes = 20

var errNoVault = errors.New("there is no vault here")

// signIn uses the page's saved login if there is one, and otherwise hands the user the page.
func (b *batch) signIn(ctx context.Context, step tab.Step) (tab.Outcome, error) {
	in := b.current()
	if in == nil {
		return tab.Outcome{}, errNoTab
	}
	status := in.Status()
	b.quote(status.URL)
	requested := strings.TrimSpace(step.Text)
	isWatched := !b.local.siteOf(status.URL).Private && risk.IsWatched(status.URL, status.Title)
	if !strings.EqualFold(requested, byUser) && !isWatched {
		var used bool
		outcome, err := b.withPage(ctx, func(ctx context.Context) (outcome tab.Outcome, err error) {
			outcome, used, err = b.useSavedLogin(ctx, in, requested)
			if used && err == nil {
				err = b.expect(ctx, step.Expect)
			}
			return outcome, err
		})
		if used || err != nil {
			return outcome, err
		}
	}
	aimed := &tab.Aimed{Action: signIn, Page: status.URL}
	reason := "Sign in to " + b.local.siteOf(aimed.Page).Host + ", or finish what only you can do there. Then hand the page back."
	if err := b.guard(ctx, aimed, func() error { return b.needUser(ctx, reason) }); err != nil {
		return tab.Outcome{}, err
	}
	return b.take(ctx, tab.Step{Action: tab.Look, Expect: step.Expect})
}

// useSavedLogin reports false if no saved login suits the page. requested is the step's text: an account, a site or nothing.
func (b *batch) useSavedLogin(ctx context.Context, in *openTab, requested string) (outcome tab.Outcome, used bool, err error) {
	var origins []string
	if b.Vault != nil {
		origins, _ = b.Vault.LoginOrigins() // with the vault locked, the user signs in
	}
	if len(origins) == 0 {
		return outcome, false, nil
	}
	user, password, err := loginFields(ctx, in)
	if err != nil || user == nil && password == nil {
		return outcome, false, err
	}
	fields := slices.DeleteFunc([]*tab.Aimed{user, password}, func(field *tab.Aimed) bool { return field == nil })
	step, _, err := b.describeStep(ctx, fields[len(fields)-1])
	if err != nil || !risk.AcceptsSavedLogin(step) {
		return outcome, false, err
	}
	origin, refusal := risk.FindLoginOrigin(step, origins, requested)
	if len(refusal.Acts) > 0 {
		return outcome, true, b.call.Permit(ctx, refusal)
	}
	if origin == "" {
		return outcome, false, nil
	}
	login, err := b.chooseLogin(origin, requested, user == nil)
	if err != nil {
		return outcome, true, err
	}
	if err := b.call.Permit(ctx, risk.DescribeSavedLogin(step, login.Username)); err != nil {
		return outcome, true, err
	}
	b.lastLogin = loginChoice{origin, login.Username}
	b.interceptor.beginCall(b.turn, b.call)
	b.interceptor.notePassword(login.Password)
	if err := b.startStep(ctx, &inputStep{step: step}); err != nil {
		return outcome, true, err
	}
	for _, field := range fields {
		// Each is aimed afresh, since filling one changes the form of the next.
		value := login.Username
		if field == password {
			value = login.Password
		}
		again, err := in.Aim(ctx, tab.Step{Action: tab.Type, Element: field.Element, Text: value, Secret: "saved login"})
		if err == nil && (again.Target.Origin != origin || again.Target.Field == nil || again.Target.Field.Type != field.Target.Field.Type) {
			err = tab.ErrChanged
		}
		if err == nil {
			_, err = b.perform(ctx, in, again)
		}
		if err != nil {
			return outcome, true, err
		}
	}
	b.signingIn = true
	defer func() { b.signingIn = false }()
	outcome, err = b.onPage(ctx, tab.Step{Action: tab.Press, Key: "Enter", Element: fields[len(fields)-1].Element})
	outcome.Text = "Duscode entered the saved login and pressed Enter.\n" + outcome.Text
	return outcome, true, err
}

// loginChoice is the account that a task last signed in with.
type loginChoice struct{ origin, username string }

// chooseLogin picks among the logins of origin. isPasswordPage marks the second page of a sign-in in two steps.
func (b *batch) chooseLogin(origin, requested string, isPasswordPage bool) (vault.Login, error) {
	logins, err := b.Vault.Logins(origin)
	if err != nil {
		return vault.Login{}, err
	}
	candidates := []string{requested}
	if isPasswordPage && b.lastLogin.origin == origin {
		candidates = append(candidates, b.lastLogin.username)
	}
	for _, username := range candidates {
		if index := slices.IndexFunc(logins, func(login vault.Login) bool { return strings.EqualFold(login.Username, username) }); index >= 0 {
			return logins[index], nil
		}
	}
	if len(logins) == 1 {
		return logins[0], nil
	}
	return vault.Login{}, fmt.Errorf("%s has %d saved logins. Give one's user name in text, or ask the user which", origin, len(logins))
}

// loginFields finds a password field and the text field before it. A page that asks in two
// steps has only one of them.
func loginFields(ctx context.Context, in *openTab) (user, password *tab.Aimed, err error) {
	if _, err := in.Do(ctx, tab.Step{Action: tab.Look}); err != nil {
		return nil, nil, err
	}
	numbers := in.Textboxes()
	for _, number := range numbers[:min(len(numbers), mostTextboxes)] {
		aimed, err := in.Aim(ctx, tab.Step{Action: tab.Type, Element: number})
		switch {
		case err != nil || aimed.Target.Field == nil: // it has gone, or is covered
		case aimed.Target.Field.Type == "password":
			if user != nil && user.Target.Origin != aimed.Target.Origin {
				user = nil
			}
			return user, aimed, nil
		case risk.IsUsernameField(*aimed.Target.Field):
			user = aimed
		}
	}
	return user, nil, ctx.Err()
}

// withSecret puts the vault's value in a step that names one.
func (t *task) withSecret(step tab.Step) (tab.Step, error) {
	switch {
	case step.Secret == "":
		return step, nil
	case step.Action != tab.Type || step.Element == 0 || strings.TrimSuffix(step.Text, "\n") != "":
		return step, errors.New("secret goes with type and an element, in place of text")
	case strings.Contains(step.Secret, "/"):
		return step, errors.New("that entry is bound to its own use, and cannot be typed. For a saved login, use sign_in")
	case t.Vault == nil:
		return step, errNoVault
	}
	value, err := t.Vault.Get(step.Secret)
	if errors.Is(err, vault.ErrNotFound) {
		err = fmt.Errorf("the vault has no %.60q. Ask the user for the entry's name", step.Secret)
	}
	step.Text = strings.TrimRight(value, "\r\n") + step.Text
	return step, err
}
