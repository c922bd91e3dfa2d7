package fence

import (
	"net/url"
	"strings"
)

// sandboxProxyUser is the user name in a sandboxed command's HTTP_PROXY. Its password works only on this computer, and ends with the command.
const sandboxProxyUser = "dus"

var (
	userInfoChars = newCharClass(alphanumerics + "+_-=.~!$%^*:&;,()@|#?/")
	hostChars     = newCharClass(alphanumerics + "_.-")
)

// findURLPassword looks at the user information of the URL whose "://" is at offset.
func (d *detector) findURLPassword(offset int) {
	const maxLength = 512
	start := offset + len("://")
	authority := d.text[start:min(len(d.text), start+maxLength)]
	authority = authority[:userInfoChars.runEnd(authority, 0)]
	firstAt := strings.IndexByte(authority, '@')
	if firstAt < 0 {
		return
	}
	// A password may hold an @ of its own, and outside HTTP the characters that would end the authority.
	terminators := "/?,;"
	if length := strings.IndexAny(authority[firstAt:], terminators); length >= 0 {
		authority = authority[:firstAt+length]
	}
	at := strings.LastIndexByte(authority, '@')
	user, password, hasPassword := strings.Cut(authority[:at], ":")
	scheme := strings.ToLower(d.text[alphanumericChars.runStart(d.text, offset):offset])
	isWeb := strings.HasPrefix(scheme, "http") || strings.HasPrefix(scheme, "ws")
	if strings.ContainsAny(user, "/?#") || isWeb && strings.ContainsAny(password, "/?#") {
		return
	}
	if len(user) >= minTaggedLength && isGenerated(user, strictPercent) && !isNonSecret(user) && (!hasPassword || len(password) < len(user)) {
		d.add(start, start+len(user), valueLabel)
	}
	host := authority[at+1 : hostChars.runEnd(authority, at+1)]
	if user == sandboxProxyUser && isLoopback(host) {
		d.proxyPassword = password
	} else if isAccountPassword(user, password, host) {
		d.add(start+len(user)+1, start+at, valueLabel)
	}
}

// findDSNPassword looks before the "@tcp(" at offset, for the user:password of a MySQL data source name.
func (d *detector) findDSNPassword(offset int) {
	start := unquotedChars.runStart(d.text, offset)
	if user, password, _ := strings.Cut(d.text[start:offset], ":"); !strings.HasPrefix(password, "//") && isAccountPassword(user, password, "") {
		d.add(offset-len(password), offset, valueLabel)
	}
}

// findUserOptionPassword looks after the option at offset, as in curl -u user:password.
func (d *detector) findUserOptionPassword(offset int) {
	start := offset + strings.IndexByte(d.text[offset:], ' ') + 1
	if isQuote(byteAt(d.text, start)) {
		start++
	}
	end := unquotedChars.runEnd(d.text, start)
	user, password, _ := strings.Cut(d.text[start:end], ":")
	if byteAt(d.text, offset-1) == ' ' && !strings.Contains(password, "/") && isAccountPassword(user, password, "") {
		d.add(end-len(password), end, valueLabel)
	}
}

// isAccountPassword tells a real password from the ones in examples and local setups, which are words.
func isAccountPassword(user, password, host string) bool {
	if decoded, err := url.PathUnescape(password); err == nil && !isMostlyEscapes(password) {
		password = decoded
	}
	switch {
	case len(password) < MinSecretLength || isPlaceholder(password) || isFiller(password) || templateValue().MatchString(password):
		return false
	case isMostlyEscapes(password):
		return false
	case isGenerated(password, lenientPercent) && len(password) >= 8:
		return true
	case password == user || containsStockWord(password) || countPairs(password).isSequential() || password == "x-oauth-basic":
		return false
	}
	isRealHost := strings.Contains(host, ".") && !isLoopback(host) && !strings.Contains("."+host, ".example.")
	return isRealHost || isChosenPassword(password, true) && strings.ContainsAny(password, "0123456789")
}

// isMostlyEscapes reports whether more than two thirds of a value are percent escapes, whose hex digits look random.
func isMostlyEscapes(value string) bool { return strings.Count(value, "%")*9 > len(value)*2 }

func isLoopback(host string) bool {
	return host == "localhost" || host == "127.0.0.1" || host == "0.0.0.0"
}

// isLoopbackQuery reports whether the name at start is a query parameter of a URL on this computer. A local server such as
// Jupyter prints its address with a token that is valid nowhere else, and Dus needs the address whole to open it.
func (d *detector) isLoopbackQuery(start int) bool {
	if before := byteAt(d.text, start-1); before != '?' && before != '&' {
		return false
	}
	window := d.text[max(0, start-maxValueDistance):start]
	_, address, _ := strings.Cut(window[quotedChars.runStart(window, len(window)):], "://")
	return isLoopback(address[:hostChars.runEnd(address, 0)])
}
