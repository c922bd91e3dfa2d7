package fence

import "strings"

// findAssignedWords returns the spans in which a known secret that is an ordinary word or a small number is assigned.
func findAssignedWords(text string, secrets []Secret) (spans []span) {
	for _, secret := range secrets {
		for offset := 0; ; {
			distance := strings.Index(text[offset:], secret.Value)
			if distance < 0 {
				break
			}
			start := offset + distance
			offset = start + len(secret.Value)
			if isAssignedAt(text, start, offset, secret.Name) {
				spans = append(spans, span{start, offset, maskOpen + secret.Name + maskClose})
			}
		}
	}
	return spans
}

// isAssignedAt reports whether text[start:end] is the whole value of the variable secretName, of a password's name, or of a URL's password.
func isAssignedAt(text string, start, end int, secretName string) bool {
	const maxPrefixLength = 2 * maxNameLength
	before, after := text[max(0, start-maxPrefixLength):start], byteAt(text, end)
	if after == '@' && strings.HasSuffix(before, ":") {
		return strings.Contains(before[quotedChars.runStart(before, len(before)):], "://") || strings.HasPrefix(text[end:], "@tcp(")
	}
	if after > ' ' && strings.IndexByte("\"'`\\,;&})<", after) < 0 {
		return false
	}
	isQuoted := isQuote(byteAt(text, start-1))
	if isQuoted && !isQuote(after) && after != '\\' {
		return false
	}
	before = strings.TrimRight(before, "\"'`\\ \t")
	if strings.HasSuffix(before, "Bearer") {
		return !isQuoted && strings.Contains(strings.ToLower(before), "authorization")
	}
	beforeOperator := strings.TrimRight(strings.TrimSuffix(before, "-"), "=:>")
	if beforeOperator == before || strings.HasSuffix(before, "==") {
		return false
	}
	beforeOperator = strings.TrimRight(beforeOperator, "\"'\\] \t")
	nameStart := nameChars.runStart(beforeOperator, len(beforeOperator))
	name := beforeOperator[nameStart:]
	if byteAt(beforeOperator, nameStart-1) == '\\' && name != "" { // the letter of an escape
		name = name[1:]
	}
	if strings.EqualFold(strings.TrimLeft(name, "-"), secretName) {
		return true
	}
	// In source code, an unquoted word is a variable.
	isLiteral := isQuoted || name == strings.ToUpper(name) || strings.HasSuffix(text[:start], name+"=") && after != ',' && after != ')'
	return isLiteral && classifyName("", name) == passwordName
}
