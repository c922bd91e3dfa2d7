package fence

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"duscode/backend/lazyregexp"
)

var (
	secretName = lazyregexp.New(`(?i)secret|passw(or)?d|passphrase|credential|(api|access|private|master|app|signing|encryption|jwt|session|admin|license)[_.-]?key|basic[_.-]?auth|` +
		`(^|[_.-])((db|pg|smtp|mail)?pass|pwd?|pat|salt|pepper|pin|mnemonic)\d*($|[_.-])|(?-i:[a-z]Pass$)|token\d*([_.-](prod\w*|dev\w*|stag\w*|test|live|old|new|\d+))?$`)
	// doubtfulName is as often that of a setting, as in SORT_KEY or COOKIE_MAXAGE. A settingWord with a plainValue tells them apart.
	doubtfulName = lazyregexp.New(`(?i)tokens?($|[^a-z])|(^|[_.-])(keys?|auth|authorization|cookie|bearer)\d*($|[_.-])|(?-i:[a-z]Key$)`)
	settingWord  = lazyregexp.New(`(?i)(^|[_.-])(sort|partition|range|hash|primary|foreign|lookup|cache|storage|queue|routing|hot|cookie|guard|redirect|strategy|scheme|flow|` +
		`page|route|cost|budget|count|per|expires?|seconds|minutes|hours|days)($|[_.-])`)
	plainValue = lazyregexp.New(`^([A-Za-z][a-z]{0,13}([_ ,][a-z]{1,13}){0,2}|\d{1,10}[a-z]{0,2}|(/[a-z_-]*)+)$`)
	// settingName ends a name that is about a secret and holds none, such as TOKEN_URL.
	settingName = lazyregexp.New(`(?i)[_.-](ur[li]|endpoint|host|port|domain|path|file|dir|name|user(name)?|email|type|mode|method|provider|driver|` +
		`broker|policy|hasher|encoder|header|prefix|ttl|timeout|expiry|expires(_in)?|expiration|lifetime|length|size|limit|rounds|alg(orithm)?|enabled|region|issuer|audience|scopes?|id|version|model)$`)
	publicName = lazyregexp.New(`(?i)(public|publishable)[_.-]?key`)
	// labelName ends the name of a value that looks random and is no secret.
	labelName = lazyregexp.New(`(?i)(^|[_.-])(sha\d*|commit|revision|checksum|digest|id|model|image|bucket|version)$`)
	// countName is of a number that only sounds secret, such as MAX_TOKEN.
	countName = lazyregexp.New(`(?i)(^|[_.-])(max|min|num)[_.-]`)
	knownKey  = lazyregexp.New(`^(sk-|[sr]k_(live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AKIA|ASIA|AIza|ya29\.|GOCSPX-|` +
		`npm_|pypi-|hf_|SG\.|lin_api_|sntry[su]_|dop_v1_|shpat_|AGE-SECRET-KEY-|eyJ)[\w.+/=-]{16,}$|PRIVATE KEY-----`)
	placeholder = lazyregexp.New(`(?i)^(true|false|null|none|nil|undefined|empty|enabled?|disabled?|authentication|required|optional|default|auto|` +
		`todo|tbd|test(ing)?|dev(elopment)?|prod(uction)?|local(host)?|example|sample|dummy|fake|placeholder|redacted|` +
		`(my|dev|test)?[_-]?(secret|password|pass|token|(api|secret)[_-]?key)|root|admin|user|guest|postgres|mysql|redis|mongo|` +
		`(change|replace)[_ -]?(me|this|it)\b.*|your[_ -].*|.*[_ -]here|<[a-z_ -]*>|\[[a-z_ -]*\]|\{\{.*\}\}|\$\{\w+(:?\?.*|:?-)?\}|\$\(.*\)|(?-i:\$[A-Z_][A-Z0-9_]*)|` +
		`([a-z]+[_-])*(x{3,}|\*{3,}|\.{3,}|…))$`)
	// fallback is a reference to a variable, with a value for when that is not set.
	fallback    = lazyregexp.New(`^\$\{\w+:?[-=](.+)\}$`)
	urlPassword = lazyregexp.New(`://[^\s:/@]*:([^\s/]+|[^\s@]+)@`)
	dsnPassword = lazyregexp.New(`^\w+:(\S+)@(?:tcp|unix)\(`)
	// bareToken stands where a user name would, or after a header's scheme.
	bareToken   = lazyregexp.New(`(?:https?://([\w-]*\d[\w-]*)@|(?:^|: )(?:Basic|Bearer|Token) ([\w.+/=-]{8,})$)`)
	userName    = lazyregexp.New(`^[A-Za-z][a-z_-]{0,19}\d{0,4}$`)
	jsonField   = lazyregexp.New(`(?i)"\w*(?:password|secret|token|(?:api|access|private|secret|signing|encryption)_?key)"\s*:\s*"((?:[^"\\]|\\.)+)"`)
	portAndPath = lazyregexp.New(`^https?://[^\s:/@]*:\d{2,5}/`)
	// parameter covers a URL's query and a connection string.
	parameter = lazyregexp.New(`(?i)(?:^|[?&; ])[\w-]*(?:password|pwd|secret|token|key|sig|signature)=([^&;\s]+)`)
	opaqueRun = lazyregexp.New(`[A-Za-z0-9+_-]{20,}`)
	// tokenCount is a number of a language model's tokens, as in OUTPUT_TOKENS=1000.
	tokenCount = lazyregexp.New(`(?i)tokens([_.-]\w*)?=[\d_,.]+k?$`)
	// templateValue refers to a variable, or is a format string.
	templateValue = lazyregexp.New(`^\$[A-Za-z_][a-z_]*$|^\$[A-Z_][A-Z0-9_]*$|^\$[({]|^%(\(\w+\))?[sv]$|^%\w+%$|[$#]\{|\{\{|^\{[\w.]*\}$|^<.*>$`)
	// nonSecretValue is a template, an address, a password's hash, a digest, a public key, a list of options, a date or a documented example.
	nonSecretValue = lazyregexp.New(`^\$[A-Z_][A-Z0-9_]*$|^\$[a-z_]+\d?$|^\$[({]|[$#]\{|\{\{|^<.*>$|://|^[\w.+-]+@[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}$|` +
		`^\$(2[abxy]?|[156y]|argon2\w*|scrypt|pbkdf2[\w-]*|apr1)\$|^\{[\w@-]*\}|` +
		`^(argon2|bcrypt|scrypt|pbkdf2|sha\d*|md5)\w*[$:/-]|^(pk[_.]|ssh-|arn:|urn:|ENC[\[(])|` +
		`^[a-z_]+=\w+[=:]|^\d{4}-\d\d-\d\d|(?i:example|placeholder|dummy|changeme|your[_-])`)
	filePath = lazyregexp.New(`^(\.{1,2}/|~/|[A-Za-z]:\\|/[a-z]{3,}/[a-z.])|^([\w.-]+/)*[\w-]+\.(json|pem|p12|key)$|` +
		`^([\w.-]+/)+[\w-]+\.(s?css|[jt]s|ya?ml|toml|txt)$|\.(json|pem|p12)$`)
)

// SecretParts gives what must be hidden of a variable: nothing, all of its
// value, or only the credentials within an address, so that the rest stays readable.
func SecretParts(name, value string) []string {
	if found := fallback().FindStringSubmatch(value); found != nil {
		value = found[1]
	}
	if isPlaceholder(value) || tokenCount().MatchString(name+"="+value) {
		return nil
	}
	parts := credentialsIn(value)
	if knownKey().MatchString(value) {
		return append(parts, value)
	}
	soundsSecret := secretName().MatchString(name) || doubtfulName().MatchString(name) && (!settingWord().MatchString(name) || !plainValue().MatchString(value))
	isAddress := strings.Contains(value, "://")
	if publicName().MatchString(name) || labelName().MatchString(name) && !soundsSecret || isPath(value) {
		return parts
	}
	switch {
	case soundsSecret && !settingName().MatchString(name) && !countName().MatchString(name):
		parts = append(parts, value)
	case isAddress || len(parts) > 0:
	case len(randomRuns(strings.ReplaceAll(value, "/", ""))) > 0: // base64 holds slashes
		parts = append(parts, value)
	}
	if isAddress || strings.Contains(value, ",") { // a webhook's path, or one key of a list
		parts = append(parts, randomRuns(value)...)
	}
	return parts
}

func isPath(value string) bool {
	isKey := len(randomRuns(strings.ReplaceAll(value, "/", ""))) > 0 && !strings.Contains(value, ".") // base64 can start like a path
	return filePath().MatchString(value) && !strings.Contains(value, "://") && !isKey
}

func randomRuns(value string) []string {
	return slices.DeleteFunc(opaqueRun().FindAllString(value, -1), func(run string) bool { return !looksRandom(run) })
}

func credentialsIn(value string) (parts []string) {
	for _, pattern := range []lazyregexp.Pattern{urlPassword, dsnPassword, parameter, bareToken, jsonField} {
		for _, found := range pattern().FindAllStringSubmatch(value, -1) {
			part := cmp.Or(found[1:]...)
			// A user's name is all over the project, even where it is the password too.
			isName := userName().MatchString(part) && (strings.Contains(value, "//"+part+":"+part+"@") || strings.Contains(value, "//"+part+"@"))
			if isPlaceholder(part) || isName || portAndPath().MatchString(value) && strings.HasPrefix(found[0], "://") {
				continue
			}
			parts = append(parts, part)
			if decoded, err := url.PathUnescape(part); err == nil {
				parts = append(parts, decoded)
			}
		}
	}
	return parts
}

func isPlaceholder(value string) bool {
	return len(value) < MinSecretLength || placeholder().MatchString(value)
}

// looksRandom tells a generated key from words joined by hyphens: it has many
// different characters, and keeps changing between digits, capitals and small letters.
func looksRandom(run string) bool {
	counts := map[rune]float64{}
	changes, previous := 0, 'a'
	for _, c := range run {
		counts[c]++
		if c == '-' || c == '_' {
			continue
		}
		if unicode.IsDigit(c) != unicode.IsDigit(previous) || unicode.IsUpper(c) && unicode.IsLower(previous) {
			changes++
		}
		previous = c
	}
	var entropy float64
	for _, count := range counts {
		share := count / float64(len(run))
		entropy -= share * math.Log2(share)
	}
	return entropy >= 3 && changes*5 >= len(run)
}
