package risk

import (
	"slices"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

// IsUsernameField reports whether a field is for a user name or an email address.
func IsUsernameField(source tab.Field) bool {
	f := classifyField(source)
	return f.is(kindUsername) && !f.is(kindSearch|kindMessage|kindOneTimeCode)
}

// asksForUsernameOnly holds for the first page of a sign-in in two steps, and not for a newsletter's form or a code.
var asksForUsernameOnly = allOf(
	anyOf(fieldIsMarkedUsername, isLabelledSignIn, isNamedSignIn, allOf(isSignInPage, not(isInPageMargin))),
	not(anyOf(submitLabelHas(newsletterWords), formIsNamed(newsletterWords), nearbyTextHas(newsletterWords))),
	not(anyOf(formIsNamed(passwordResetIdentifiers), startsSignUp, asksForCode, formHas(kindOneTimeCode|kindMessage))),
)

func fieldIsMarkedUsername(f *features) bool {
	return usernameToken.matches(normalize(f.field.Autocomplete))
}

// AcceptsSavedLogin reports whether the field of step belongs to a sign-in form. Any other page is handed to the user.
func AcceptsSavedLogin(step Step) bool {
	f := extractFeatures(step)
	if f.field.is(kindPassword) {
		return !setsPassword(f) && !f.form.has(kindOneTimeCode)
	}
	return asksForUsernameOnly(f)
}

// FindLoginOrigin returns the one of origins whose saved login may be entered in the field of step, or a refusal.
// It returns neither if no login is for this page. requestedSite is the site whose login the model asked for, if any.
func FindLoginOrigin(step Step, origins []string, requestedSite string) (origin string, refusal policy.Intent) {
	origin = step.Target.Origin
	refuse := func(reason string) (string, policy.Intent) {
		host := hostOf(origin)
		return "", policy.Intent{Summary: "Sign in to " + host, Acts: []policy.Act{{Effect: policy.NeverDone, Target: host, Reason: reason}}}
	}
	if !slices.Contains(origins, origin) {
		for _, saved := range origins {
			if reason := explainOriginMismatch(step, saved, requestedSite); reason != "" {
				return refuse(reason)
			}
		}
		return "", policy.Intent{}
	}
	if form := step.Target.Form; form != nil && isWebURL(form.Action) && (!IsSameSite(form.Action, origin) || parseURL(form.Action).Scheme != "https") {
		return refuse("This form would send the saved login to another site, or without HTTPS.")
	}
	if assessment := ClassifyStep(step); assessment.Has(policy.NeverDone) {
		return "", assessment.Intent
	}
	return origin, policy.Intent{}
}

// explainOriginMismatch returns "" if the page has nothing to do with savedOrigin.
func explainOriginMismatch(step Step, savedOrigin, requestedSite string) string {
	host, savedHost := hostOf(step.Target.Origin), hostOf(savedOrigin)
	if host == savedHost {
		return "The saved login is for " + savedOrigin + " alone, and this field is on another port or has no HTTPS."
	}
	isRequested := requestedSite != "" && policy.SiteOf(requestedSite) == policy.SiteOf(savedHost)
	isExpected := isRequested || savedHost == hostOf(step.Page)
	if IsLookalike(host, savedHost) || isExpected && !IsSameSite(step.Target.Origin, savedOrigin) {
		return "The saved login is for " + savedHost + ", and this field is not on that site. It may be a phishing page: tell the user, and do not sign in."
	}
	return ""
}

// DescribeSavedLogin returns the intent of entering the login of username in the field of step.
func DescribeSavedLogin(step Step, username string) policy.Intent {
	host := hostOf(step.Target.Origin)
	reason := "Duscode will enter your saved login for this site. Dus never sees the password. It sees the user name if the site shows it."
	intent := policy.Intent{Summary: "Sign in to " + host + " with a saved login", Acts: []policy.Act{{Effect: policy.Outward, Target: host, Reason: reason}}}
	return intent.WithCard(intent.Summary,
		policy.Code("Site", step.Target.Origin), policy.Text("Account", username), policy.Text("Password", mask), policy.Code("Page", step.Page))
}
