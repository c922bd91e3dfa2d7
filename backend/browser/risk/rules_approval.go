package risk

import "duscode/backend/policy"

var (
	typeSecret    = outcome{policy.Outward, "Type a saved secret on", "The site will receive this secret from your vault."}
	upload        = outcome{policy.Outward, "Upload to", "The site will receive these files from your project."}
	crossSiteForm = outcome{policy.Outward, "Send a form to another site,", "This form goes to a different site from the one that shows it."}
	hiddenLabel   = outcome{policy.Outward, "Press a control on", "Part of this control's label is hidden, so Duscode cannot tell what it does."}
	runCode       = outcome{policy.Outward, "Run this on", "This runs code or a job on the site's server."}
	accessChange  = outcome{policy.Outward, "Change an account or its access on", "This changes an account, its permissions or its security."}
	send          = outcome{policy.Outward, "Send this on", "Other people will see this, and it may not be possible to take it back."}
	deletion      = outcome{policy.SiteDelete, "Delete on", ""}
	signIn        = outcome{policy.SignIn, "Sign in to", ""}
	submitForm    = outcome{policy.Submit, "Send a form to", ""}
	previewForm   = outcome{policy.PreviewUse, "Send a form to", ""}
)

var (
	// appliesSetting holds for a step that takes effect on a page of settings.
	appliesSetting = anyOf(
		commits, presses(settingWords), allOf(deletes, not(followsLink)), allOf(activates, not(hasForm), anyOf(toggles, selects)),
	)
	sendsForm = allOf(anyOf(submits, pressesEnter), anyOf(postsForm, not(searches)), not(insertsCodeLine))
	// savesDraft holds for Save on a signed-in page. Its request is classified by requestRules.
	savesDraft = allOf(labelHas(saveWords), maybeSignedIn, not(formNamesMessage))
)

// inputRules concern what a step gives to a page. They hold on the session's own preview too.
var inputRules = []rule{
	newRule("vault-secret", typeSecret, typesSecret),
	newRule("upload", upload, uploads),
}

// approvalRules say what a step on a website or another local app does. Each one that matches
// counts, and the first titles the card.
var approvalRules = []rule{
	newRule("cross-site-form", crossSiteForm, formLeavesSite),
	newRule("masked-label", hiddenLabel, hasMaskedLabel),

	newRule("terminal-line", runCode, entersTerminalLine),
	newRule("run-shortcut", runCode, pressesRunShortcut, hasCodeEditor),
	newRule("run-control", runCode, anyOf(invokesRunCommand, presses(runWords), allOf(activates, identifierHas(runIdentifiers))), hasCodeEditor).
		except(isMenuHeading),

	newRule("security-label", accessChange, activates, anyOf(presses(securityWords), presses(cancelServiceWords), confirms(securityWords))).
		except(searches),
	newRule("password-change", accessChange, commits, setsPassword).except(pressesSignIn),
	newRule("access-page", accessChange, appliesSetting, maybeSignedIn, isAccessPage).except(searches, isSignInForm),
	newRule("access-endpoint", accessChange, submits, formPostsToAccessPath).except(searches, isSignInForm),
	newRule("access-field", accessChange, commits, hasForm, maybeSignedIn, formHas(kindAccess)).except(isSignInForm, isGetForm),
	newRule("account-setting", accessChange, appliesSetting, maybeSignedIn, isSettingsPage, setsAccountDetail).except(searches, isSignInForm),

	// In many languages the word on any form's button is "send".
	newRule("send-label", send, activates, anyOf(presses(sendWords), confirms(sendWords))).
		except(searches, toggles, allOf(submits, isSignInForm), allOf(followsAnchor, maybeSignedIn, not(linksToAction))),
	newRule("send-icon", send, activates, identifierHas(sendIdentifiers)).except(searches, toggles, dismisses),
	newRule("message-form", send, anyOf(commits, allOf(pressesButton, isUnlabelled)), holdsMessage).
		except(toggles, dismisses, insertsCodeLine, entersTerminalLine, savesDraft),

	newRule("delete", deletion, deletes).except(editsBasket, isBasketPage),
	newRule("sign-in", signIn, signsIn),
	newRule("plain-form", submitForm, sendsForm).except(signsIn),
}

// previewRules replace approvalRules on the session's own preview, where nobody else receives what is sent or loses what is deleted.
var previewRules = []rule{
	newRule("preview-form", previewForm, anyOf(sendsForm, signsIn)),
}

// linksToAction holds if opening the link may itself do what its label says.
func linksToAction(f *features) bool {
	link := parseURL(f.Target.Link)
	return link.RawQuery != "" || link.Fragment != "" || actionPaths.matches(normalizeIdentifier(link.Path))
}

func isGetForm(f *features) bool { return f.Submits && !postsForm(f) }

// isMenuHeading holds for an entry of a menu bar, such as Run, that has no command of its own.
func isMenuHeading(f *features) bool { return f.Target.OpensPopup && f.Target.Command == "" }

func formPostsToAccessPath(f *features) bool {
	return postsForm(f) && isAccessPath(parseURL(f.formURL()).Path)
}

// setsAccountDetail looks at the fields of a form, or at a lone control's own name.
func setsAccountDetail(f *features) bool {
	if f.Target.Form != nil {
		return f.form.has(kindAccess | kindAccountDetail | kindPassword)
	}
	return f.field.is(kindAccess|kindAccountDetail) || accessNames.matches(f.labels...) || accountDetailNames.matches(f.labels...)
}

// holdsMessage is true for a form with text for others to read, and for Enter in such a field.
func holdsMessage(f *features) bool {
	isGuestPost := postsForm(f) && !maybeSignedIn(f)
	return f.form.filled().has(kindMessage) || pressesEnter(f) && f.field.is(kindMessage) || isGuestPost && f.form.filled().has(kindDescription)
}

// formNamesMessage holds if a filled field is called a message, as against being only a text area.
func formNamesMessage(f *features) bool {
	named := f.form.filled().filter(func(other field) bool { return other.is(kindMessage) && messageNames.matches(other.names...) })
	return len(named) > 0
}
