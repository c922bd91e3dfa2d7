package risk

// What code calls things, in URLs, field names and ids. Programmers write these in English whatever
// the page's language, so they count in every language.
var (
	// genericVerbs end a URL path without saying what it is about.
	genericVerbs = newPhraseList(`
		^create$, ^new$, ^add$, ^update$, ^edit$, ^save$, ^submit$, ^confirm$, ^complete$, ^process$, ^delete$, ^remove$, ^index$`)
	finishVerbs = newPhraseList(`^complete$, ^confirm$, ^submit$, ^finish$, ^finalize$, ^place$`)
	deleteVerbs = newPhraseList(`^delete, ^remove, ^destroy, ^trash`)
	// deleteSegments are whole path segments.
	deleteSegments = newPhraseList(`^delete$, ^remove$, ^destroy$`)
	actionPaths    = newPhraseList(`buy, order, pay, purchase, delete, remove, destroy, trash, send, confirm`)
	// commandParameterNames are the parameters whose value says what a request does.
	commandParameterNames = newPhraseList(`^action$, ^op$, ^do$, ^cmd$, ^method$, ^intent$, ^operation$, ^wc ajax$, msg type$`)

	purchaseIdentifiers   = newPhraseList(`buy, pay, purchase, charge, place order, placeorder`)
	placeOrderIdentifiers = newPhraseList(`
		place order, placeorder, submit order, confirm order, complete order, complete checkout, checkout complete, buy now`)
	orderIdentifiers = newPhraseList(`
		^order$, ^orders$, ^reorder$, create order, order create, checkout$, ^checkouts$, ^purchase*, ^buy, ^pay$, ^payment*, ^charge$, ^charges$
		^booking$, ^bookings$, ^donate$, ^donations$`)
	discountIdentifiers = newPhraseList(`coupon*, voucher*, discount*, promo*`)
	lookupIdentifiers   = newPhraseList(`search*, filter*, query, suggest*, autocomplete`)

	signUpIdentifiers = newPhraseList(`
		*signup*, sign up, *register*, *registra*, registro, registrier*, registrer*, join, create account, createaccount, new account, newaccount
		create user, createuser, new user, newuser`)
	signInIdentifiers        = newPhraseList(`*login*, log in, *signin*, sign in, *logon*, *signon*, authenticate, session, sessions`)
	passwordResetIdentifiers = newPhraseList(`*forgot*, *lostpass*, lost password, *recover*, *reset*, *remind*`)
	twoFactorIdentifiers     = newPhraseList(`2fa, mfa, otp, totp, two factor, twofactor, two step, 2sv, second factor`)
	passwordNames            = newPhraseList(`pass, *password*, passwd, passwort, pwd, pw, pass1, pass2`)
	usernameToken            = newPhraseList(`username`)
	formTokenNames           = newPhraseList(`*csrf*, *xsrf*, authenticity`)
	userCollections          = newPhraseList(`^users$, ^accounts$, ^customers$, ^members$`)
	ownAccountPaths          = newPhraseList(`^account$, ^me$, ^profile$`)

	settingsPaths       = newPhraseList(`settings, preferences, account, profile`)
	settingsDirectories = newPhraseList(`^settings$`)
	// accessPaths concern access wherever they end a path, and accessSettingsPaths only below settingsDirectories.
	accessPaths = newPhraseList(`
		^account$, ^profile$, security, permission*, ^member*, collaborat*, ^role$, ^roles$, ^acl$, ^access$, ^sharing$, ^share$, ^shares$, ^invit*
		^tokens$, api keys, ssh keys, ^password, password$, webhook*`)
	accessSettingsPaths = newPhraseList(`
		apps, applications, keys, hooks, secrets, teams, users, email*, privacy, oauth*, sessions, branches, billing, transfer`)
	accessCommands = newPhraseList(`^grant, ^revoke, ^invite, add member, add collaborator, ^transfer$, visibility, make public, make private`)

	messageIdentifiers = newPhraseList(`
		^send, send$, message$, messages$, comment$, comments$, ^reply$, ^replies$, ^publish, create post, ^tweet*, ^mail$`)
	runIdentifiers     = newPhraseList(`run, runmenu, execute`)
	executeIdentifiers = newPhraseList(`^execute, ^exec$, ^eval$, ^run$, ^rerun$`)
)
