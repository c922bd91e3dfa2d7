package risk

import (
	"slices"
	"strings"

	"duscode/backend/browser/tab"
)

// The predicates in this file describe the page on which the step is taken.

func showsPrice(f *features) bool { return f.priceCount > 0 }

// showsOrderSummary holds for a page with a postal address and several amounts.
func showsOrderSummary(f *features) bool { return f.Context.ShowsPostalAddress && f.priceCount > 1 }

func isUnknownLanguage(f *features) bool {
	sample := strings.Join([]string{f.Context.Title, f.Context.Heading, f.Target.Label, f.Context.Block}, " ")
	return !isLexiconLanguage(f.Context.Language, sample)
}

func hasSignOutControl(f *features) bool {
	return signOutWords.matches(normalizeIdentifier(f.Context.Controls), normalize(f.Context.Controls))
}

func hasSessionCookie(f *features) bool {
	return slices.ContainsFunc(f.Context.Stored, func(item tab.Stored) bool {
		name := normalizeIdentifier(item.Name)
		return (item.HTTPOnly || sessionCookieNames.matches(name)) && !visitorCookieNames.matches(name)
	})
}

// Guests get session cookies too. A rule that raises the risk for a signed-in user takes
// maybeSignedIn, and one that lowers it takes isSignedIn.
func maybeSignedIn(f *features) bool { return hasSessionCookie(f) || hasSignOutControl(f) }
func isSignedIn(f *features) bool    { return hasSessionCookie(f) && hasSignOutControl(f) }

// isWatchedSite is false for a local app, which the user allowed on a card.
func isWatchedSite(f *features) bool {
	return f.Sites(f.Page).Local == "" && (IsWatched(f.Page, f.Context.Title) || IsWatched(f.frameURL, ""))
}

func isPanelVisible(f *features) bool { return f.PanelVisible }

// isOwnPreview holds if the page, the frame and the form's destination are all the session's own.
func isOwnPreview(f *features) bool {
	destination := f.formURL()
	return f.Sites(f.Page).Own && f.Sites(f.frameURL).Own && (destination == "" || f.Sites(destination).Own)
}

func isInPaymentFrame(f *features) bool { return isPaymentURL(f.frameURL) }
func hasPaymentFrame(f *features) bool  { return slices.ContainsFunc(f.Context.Frames, isPaymentURL) }
func isInCaptchaFrame(f *features) bool { return f.frameURL != f.Page && isCaptchaURL(f.frameURL) }
func isInCaptchaBox(f *features) bool   { return f.Context.CaptchaLayer }
func isInPageMargin(f *features) bool   { return f.Context.InPageMargin }

func isCheckoutPage(f *features) bool {
	isDocumentation := documentationPaths.matches(f.pagePath, normalize(hostOf(f.Page)))
	return !isDocumentation && (checkoutPaths.matches(f.pagePath) || checkoutHeadings.matches(f.headings...))
}

func isPaymentPage(f *features) bool {
	return isCheckoutPage(f) || hasPaymentFrame(f) || classifyVisibleFields(f.Context.Fields).hasPayment()
}

func isBasketPage(f *features) bool { return basketWords.matches(lastSegment(parseURL(f.Page).Path)) }

func hasCodeEditor(f *features) bool {
	return slices.ContainsFunc(f.Context.Fields, func(field tab.Field) bool { return field.Editor == "code" })
}

// headingHas looks at the page's title and its first heading.
func headingHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(f.headings...) }
}

func mainHeadingHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(normalize(f.Context.Heading)) }
}

func pathHas(words phraseList) predicate {
	return func(f *features) bool { return words.matches(f.pagePath) }
}

func isSettingsPage(f *features) bool {
	return settingsPaths.matches(f.pagePath) || settingsHeadings.matches(f.headings...)
}

// isAccessPage holds for the settings that concern an account, its security or who has access.
func isAccessPage(f *features) bool {
	pageURL := parseURL(f.Page)
	return isAccessPath(pageURL.Path+"/"+pageURL.Fragment) || accessHeadings.matches(f.headings...) && !recordPaths.matches(f.pagePath)
}

func isOAuthPage(f *features) bool {
	query := parseURL(f.frameURL).Query()
	return query.Has("client_id") && slices.ContainsFunc([]string{"redirect_uri", "response_type", "scope"}, query.Has)
}
