package risk

import "duscode/backend/policy"

var (
	pass           = outcome{}
	ordinaryChange = outcome{policy.SiteChange, "Make this change on", ""}
)

// askEachTime is the outcome of an unrecognised request that no grant may cover.
func askEachTime(reason string) outcome {
	return outcome{policy.SiteRequest, "Send this to", "Duscode cannot tell what this request does. " + reason}
}

var (
	// isDoubtful says that an unrecognised request from this page asks.
	isDoubtful = anyOf(maybeSignedIn, showsPrice, isUnknownLanguage, isPaymentPage, isWatchedSite)
	// needsInterception covers the pages on which any of the rules below could stop a request.
	needsInterception = anyOf(isDoubtful, formHas(kindPassword|kindCode|kindDescription), hasPasswordInForm, isSignUpPage, presses(runWords), hasDeferredRule)

	// isFromStep excludes requests that the control's label and form do not describe.
	isFromStep = allOf(activates, isSameSiteRequest, not(isBackground), not(isBeacon), not(isSocketMessage))
	// changesBasket lets an endpoint overrule the label.
	changesBasket = allOf(isSameSiteRequest, anyOf(endpointIsBasket, presses(basketCommands), endpointHas(discountIdentifiers)))
	sendsSignIn   = allOf(isSameSiteRequest, signsIn, activates, isSignInForm, anyOf(declaresSignIn, not(isUnknownLanguage)))
	onlyReads     = anyOf(isGraphQLQuery, allOf(isSameSiteRequest, searches))
	isTelemetry   = allOf(isBeacon, not(isSameSiteRequest))
	isNotOrder    = anyOf(changesBasket, sendsSignIn, onlyReads, endpointHas(lookupIdentifiers), requestDeletes)
)

// requestRules classify a state-changing request, or a WebSocket message. The first that matches decides.
var requestRules = []rule{
	newRule("graphql-query", pass, isGraphQLQuery),
	newRule("telemetry", pass, isTelemetry).except(carriesTypedText),

	newRule("payment-host", purchase, goesToPaymentHost),
	newRule("card-number", purchase, sendsCardNumber),
	newRule("order-command", purchase, commandHas(placeOrderIdentifiers)),
	newRule("payment-method", purchase, showsPrice, sendsPaymentMethod).except(onlyReads, isSocketMessage),
	newRule("delivery-address", purchase, showsPrice, sendsAddress).except(onlyReads, isSocketMessage),
	newRule("order-endpoint", purchase, showsPrice, endpointIsOrder).except(sendsSignIn, requestDeletes, updatesItem, isSocketMessage),
	newRule("order-label", purchase, isFromStep, showsPrice, namesOrder).except(isNotOrder),
	newRule("priced-label", purchase, isFromStep, pressesButton, labelHasPrice).except(isNotOrder),
	newRule("checkout-page", purchase, isFromStep, showsPrice, isCheckoutPage, anyOf(pressesButton, commits)).except(isNotOrder, dismisses),

	newRule("sign-up-endpoint", signUp, endpointIsSignUp, requestHas(kindPassword|kindEmail)).except(sendsSignIn, isSignedIn),
	newRule("repeated-password", signUp, sendsRepeatedPassword).except(isSignedIn, changesPassword),
	newRule("password-with-profile", signUp, requestHas(kindPassword), sendsPersonalDetails).except(isSignedIn, sendsSignIn, requestHas(kindOldPassword)),
	newRule("sign-up-form", signUp, isFromStep, isSignUpForm, formHasFilled(kindPassword)).except(pressesSignIn),
	newRule("sign-up-first-step", signUp, isFromStep, startsSignUp, formHasFilled(kindUsername|kindPersonal)).except(searches),
	newRule("account-deletion", permanentDelete, requestDeletes, endpointIsOwnAccount),
	// Sites ask for a name or a password to be typed before a delete that cannot be undone.
	newRule("typed-delete-confirmation", permanentDelete, isFromStep, requestDeletes, isInDialog, hasForm, formHasFilled(kindText)).
		except(formHas(kindMultiline)),

	newRule("background", pass, isBackground),
	newRule("beacon", pass, isBeacon).except(carriesTypedText),
	newRule("execute-command", runCode, commandHas(executeIdentifiers)),
	newRule("socket-housekeeping", pass, isSocketMessage).except(carriesTypedText),
	newRule("run-label", runCode, isFromStep, presses(runWords)),
	newRule("sign-in", pass, sendsSignIn),
	newRule("search", pass, onlyReads),
	newRule("access-change", accessChange, isSameSiteRequest, maybeSignedIn, anyOf(endpointIsAccess, requestHas(kindAccess))),
	newRule("access-label", accessChange, isFromStep, maybeSignedIn, pressesButton, anyOf(labelHas(accessNames), labelHas(memberWords))),
	newRule("basket", pass, changesBasket).except(sendsAddress, sendsPaymentMethod),
	newRule("delete", deletion, isSameSiteRequest, requestDeletes),
	newRule("message-endpoint", send, isSameSiteRequest, endpointHas(messageIdentifiers), anyOf(isDoubtful, carriesTypedText)),
	newRule("guest-description", send, isFromStep, carriesTypedText, formHasFilled(kindDescription)).except(maybeSignedIn),

	newRule("no-doubt", pass, not(isDoubtful)),
	newRule("other-site", askEachTime("It goes to another site."), not(isSameSiteRequest)),
	newRule("page-with-price", askEachTime("The page shows a price or takes payments."), anyOf(showsPrice, isPaymentPage)),
	newRule("typed-lines", askEachTime("It holds several lines that Dus typed."), carriesTypedLines),
	newRule("unreadable-settings", askEachTime("It comes from a settings page in a language that Duscode cannot read."), isSettingsPage, isUnknownLanguage),
	newRule("ordinary-change", ordinaryChange),
}
