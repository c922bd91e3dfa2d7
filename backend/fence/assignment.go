package fence

import "strings"

const (
	maxNameLength = 80
	// maxValueDistance is how far after its name a value may start.
	maxValueDistance = 300
	// maxJudgedLength is how much of the start of a value decides whether it is a secret.
	maxJudgedLength = 160
	// maxNearWords is how many words of prose may separate a name from its value on one line.
	maxNearWords = 4
)

var (
	// connectingWords stand between a name and its value in code and configuration: types, string prefixes and wrappers.
	connectingWords = newWordSet("value default is to or string str static text const new some b r u content secretstr")
	authSchemes     = newWordSet("bearer basic token bot apikey")
	// issuingWords occur where a page shows a secret that it has just made.
	issuingWords = newWordSet("copy copied generated created shown again once your new")
)

// assignment is what has been read between a secret-sounding name and a possible value.
type assignment struct {
	name string
	kind nameKind
	// isAssigned is set once an operator such as = or : has followed the name.
	isAssigned bool
	// isVariable marks NAME=value, as in a shell or a .env file.
	isVariable bool
	// hasScheme is set after a word such as "Bearer".
	hasScheme bool
	// proseWords counts the words since the name, and lineBreaks the lines.
	proseWords, lineBreaks int
}

// separator describes the punctuation and white space before a word.
type separator struct {
	hasOperator, hasEquals, hasComma, hasCall, opensQuote bool
	// endsStatement is set by punctuation after which a value cannot belong to the name.
	endsStatement bool
	lineBreaks    int
}

// findAfterName reads the identifier around offset and, if it sounds secret, looks for its value.
func (d *detector) findAfterName(offset int) {
	if offset < d.nameEnd {
		return
	}
	start, end := nameChars.runStart(d.text, offset), nameChars.runEnd(d.text, offset)
	d.nameEnd = end
	if end-start > maxNameLength || isInMask(d.text, start) {
		return
	}
	if byteAt(d.text, start-1) == '\\' && start < offset { // the letter of an escape
		start++
	}
	name := d.text[start:end]
	kind := d.classifyNameAt(start, name)
	if kind < bareKeyName || isPathSegment(d.text, start, end) || d.isLoopbackQuery(start) {
		return
	}
	isVariable := byteAt(d.text, end) == '=' && !strings.ContainsAny(name, alphanumerics[26:52])
	if kind == bareKeyName && (isVariable || strings.ContainsAny(d.text[max(0, start-1):start], "?&")) {
		kind = credentialName
	}
	d.findValue(assignment{name: name, kind: kind, isVariable: isVariable}, end)
}

// classifyNameAt classifies the identifier at start. Random data that happens to contain a noun is no name.
func (d *detector) classifyNameAt(start int, name string) nameKind {
	kind, isCached := d.nameKinds[name]
	if !isCached {
		if kind = classifyName("", name); kind >= bareKeyName && len(name) >= 12 && isGenerated(name, strictPercent) {
			kind = otherName
		}
		if d.nameKinds == nil {
			d.nameKinds = map[string]nameKind{}
		}
		d.nameKinds[name] = kind
	}
	if kind == credentialName && mayBeEnglishWord(name) && byteAt(d.text, start-1) == ' ' && isLetter(byteAt(d.text, start-2)) {
		return otherName
	}
	if kind >= bareKeyName && len(name) <= len("passwords") && byteAt(d.text, start-1) == ' ' { // a word of prose, as in "public key"
		if previous := d.text[alphanumericChars.runStart(d.text, start-1) : start-1]; previous != "" {
			return classifyName(previous, name)
		}
	}
	return kind
}

// isPathSegment reports whether text[start:end] is part of a path, a URL, base64 or a package's name and version, and not a name that is given a value.
func isPathSegment(text string, start, end int) bool {
	after := byteAt(text, end)
	followsSlash := (byteAt(text, start-1) == '/' || byteAt(text, start-1) == '+') && nameChars[byteAt(text, start-2)]
	isInURN := after == ':' && byteAt(text, start-1) == ':' && isLetter(byteAt(text, start-2)) && alphanumericChars[byteAt(text, end+1)]
	return isInURN || after == '/' || after == '+' || after == '@' || after == '#' || followsSlash && after != '=' && after != ':'
}

// isInMask reports whether the identifier at start is the word "secret" of a mask, or the mask's name.
func isInMask(text string, start int) bool {
	if before := byteAt(text, start-1); before != '[' && before != ':' && before != '/' && before != '@' && before != '+' {
		return false
	}
	nameStart := start
	for nameStart > 0 && start-nameStart < maxNameLength && (nameChars[text[nameStart-1]] || strings.IndexByte("/@+:", text[nameStart-1]) >= 0) {
		nameStart--
	}
	return nameStart > 0 && strings.HasPrefix(text[nameStart-1:], maskOpen)
}

// findValue reads on from a name that ends at nameEnd, until it finds the value or something that rules one out.
func (d *detector) findValue(a assignment, nameEnd int) {
	d.secretNameEnd = nameEnd
	for offset := nameEnd; offset-nameEnd < maxValueDistance; {
		gap, start := readSeparator(d.text, offset)
		if gap.endsStatement || start == len(d.text) || !a.advance(gap) {
			return
		}
		word := readValue(d.text[start:min(len(d.text), start+maxJudgedLength)], gap.opensQuote)
		if word == "" {
			return
		}
		if value := trimValue(word, gap.opensQuote); d.acceptsValue(a, gap, start, value) {
			end := start + len(trimValue(readValue(d.text[start:], gap.opensQuote), gap.opensQuote))
			d.add(start, end, valueLabel)
			d.nameEnd = max(d.nameEnd, end)
			return
		}
		word = d.text[start:max(start+1, tokenChars.runEnd(word, 0)+start)]
		word, _, _ = strings.Cut(word, "=")
		if !a.skipWord(word, gap) {
			return
		}
		offset = start + max(1, len(word))
	}
}

// advance applies a separator, and reports whether a value can still follow.
func (a *assignment) advance(gap separator) bool {
	a.lineBreaks += gap.lineBreaks
	if a.proseWords > 0 {
		return !gap.hasCall && !gap.hasEquals
	}
	switch {
	case gap.hasOperator:
		a.isAssigned = true
	case gap.hasCall: // setPassword("...")
		a.isAssigned = gap.opensQuote && (a.isAssigned || endsInNoun(a.name))
		return a.isAssigned
	case gap.hasComma && gap.opensQuote: // setenv("TOKEN", "..."), where a plain word would be a value itself
		a.isAssigned = strings.Trim(a.name, alphanumerics[26:52]) != ""
		return a.isAssigned
	case gap.hasComma:
		return !a.isAssigned && isPlainWord(a.name) && countCharKinds(a.name[min(1, len(a.name)):]) <= 1
	}
	return !a.isAssigned || a.lineBreaks <= 3
}

// skipWord passes a word that is not the value, and reports whether a value can still follow.
func (a *assignment) skipWord(word string, gap separator) bool {
	switch {
	case a.proseWords == 0 && !a.hasScheme && a.kind != bareKeyName && authSchemes.contains(word):
		a.kind, a.isAssigned, a.hasScheme = credentialName, true, true
		return true
	case a.proseWords == 0 && connectingWords.contains(word) && (a.isAssigned || !gap.opensQuote):
		return true
	case a.kind == bareKeyName || a.isAssigned:
		return false
	case a.proseWords == 0 && len(a.name) > len("credentials") && !strings.ContainsAny(a.name, "_-"): // a type's name, which no prose follows
		return false
	}
	a.proseWords++
	// A later secret-sounding name starts its own search.
	word = strings.TrimRight(word, ".")
	return isPlainWord(word) && classifyNoun(word) == otherName && !metadataWords.containsWordOf(word)
}

// isPlainWord reports whether text can be a word or a number in prose.
func isPlainWord(text string) bool {
	return len(text) <= 20 && !strings.ContainsAny(strings.TrimRight(text, "."), "_.")
}

// readSeparator skips to the next word or literal.
func readSeparator(text string, start int) (gap separator, end int) {
	for end = start; end < len(text) && end-start < maxValueDistance; end++ {
		c := text[end]
		isAfterOperator := end > start && text[end-1] == '='
		switch {
		case alphanumericChars[c] || c == '_' || c == '$':
			return gap, end
		case c == ';' || c == '}' || c == '&' && end == start || gap.lineBreaks == 0 && startsExpression(text[end:]):
			gap.endsStatement = true
			return gap, end
		case c == '[' && strings.HasPrefix(text[end:], maskOpen):
			gap.endsStatement = true
			return gap, end
		case isQuote(c):
			if gap.opensQuote = opensLiteral(text, start, end); gap.opensQuote {
				return gap, end + 1
			}
		case c == '\n', c == '\\' && byteAt(text, end+1) == 'n':
			gap.lineBreaks++
			end += strings.IndexByte(text[end:end+1], '\\') + 1
		case c == '\\' && byteAt(text, end+1) == 'u': // a character of prose, as in a Java properties file
			end = min(end+len("u0000"), len(text)-1)
		case c == '<':
			end = skipTag(text, end)
		case c == '=' || c == ':' || c == '>':
			gap.hasOperator, gap.hasEquals = true, gap.hasEquals || c == '='
		case c == ',':
			gap.hasComma = true
		case c == '(':
			gap.hasCall = gap.hasCall || byteAt(text, end-1) != ' '
		case unquotedChars[c] && (isAfterOperator || (c == '/' || c == '+') && gap.hasOperator && alphanumericChars[byteAt(text, end+1)]):
			return gap, end
		}
	}
	return gap, end
}

// startsExpression recognises a concatenation, and the rest of a URL.
func startsExpression(text string) bool {
	return strings.HasPrefix(text, "+ ") || strings.HasPrefix(text, "://")
}

// opensLiteral reports whether the quote at offset starts a string. One that directly follows a word, which ends at wordEnd, closes a string.
func opensLiteral(text string, wordEnd, offset int) bool {
	followsWord := offset == wordEnd || offset == wordEnd+1 && text[wordEnd] == '\\'
	hasStringPrefix := followsWord && startsWord(text, wordEnd-1) && strings.IndexByte("bru", byteAt(text, wordEnd-1)) >= 0
	return (!followsWord || hasStringPrefix) && quotedChars[byteAt(text, offset+1)]
}

// skipTag returns the offset of the last byte of an HTML tag without attributes, or start if there is none.
func skipTag(text string, start int) int {
	nameStart := start + 1
	if byteAt(text, nameStart) == '/' {
		nameStart++
	}
	if end := alphanumericChars.runEnd(text, nameStart); byteAt(text, end) == '>' {
		return end
	}
	return start
}

// readValue returns the possible value at the start of text.
func readValue(text string, isQuoted bool) string {
	chars := unquotedChars
	if isQuoted {
		chars = quotedChars
	}
	end := chars.runEnd(text, 0)
	for strings.HasPrefix(text[end:], `\/`) { // some JSON encoders escape the slash
		end = chars.runEnd(text, end+1)
	}
	if isQuoted && end < len(text) && !isQuote(byteAt(text, end)) && byteAt(text, end) != '\\' { // the string goes on, so this is only its first word
		end = min(end, unquotedChars.runEnd(text, 0))
	}
	return text[:end]
}

func trimValue(word string, isQuoted bool) string {
	if isQuoted {
		return word
	}
	return strings.TrimRight(word, ".:*?")
}

// acceptsValue reports whether value, at start, is the secret that the assignment names.
func (d *detector) acceptsValue(a assignment, gap separator, start int, value string) bool {
	const minLength = 7
	if len(value) < minLength {
		return false
	}
	end := start + len(value)
	isCode := !gap.opensQuote && strings.IndexByte("([{", byteAt(d.text, end)) >= 0 && len(value) < 2*minTaggedLength
	isReference := strings.HasPrefix(d.text[end:], "](") || a.proseWords > 0 && byteAt(d.text, start-1) == '('
	if isCode || isReference || !a.acceptsShape(gap, value, isLineEnd(d.text, end)) || isNonSecret(value) || isPGPKeyID(a.name, value) {
		return false
	}
	if a.isAssigned && a.proseWords == 0 || a.proseWords <= maxNearWords && a.lineBreaks == 0 {
		return true
	}
	// Further off, the value must stand alone, or follow words that hand it out.
	if gap.lineBreaks > 0 && isLineEnd(d.text, end) {
		return true
	}
	isSetApart := gap.lineBreaks > 0 || gap.opensQuote || gap.hasOperator
	return isSetApart && (a.proseWords == 0 || issuingWords.containsWordOf(d.text[max(0, start-maxValueDistance):start]))
}

// acceptsShape demands more of a value the weaker its link to the name is.
func (a *assignment) acceptsShape(gap separator, value string, endsLine bool) bool {
	isDirect := a.isAssigned && a.proseWords == 0 && gap.lineBreaks == 0
	isNear := a.proseWords <= maxNearWords && a.lineBreaks == 0
	hasDigit := strings.ContainsAny(value, "0123456789")
	// An unquoted value in source code is an identifier, unless it ends a line of configuration.
	isLiteral := gap.opensQuote || a.isVariable || endsLine && !strings.Contains(value, ".")
	switch {
	case a.kind == bareKeyName:
		return isDirect && len(value) >= 24 && alphanumericChars.containsAll(value) && countCharKinds(value) >= 3 && isGenerated(value, strictPercent)
	case a.kind == passwordName && isDirect && isLiteral && hasDigit && isChosenPassword(value, a.isVariable):
		return true
	case a.kind == passwordName && isNear && hasDigit && len(value) >= 8 && isGenerated(value, strictPercent):
		return true
	case isDirect && isLiteral && hasDigit:
		return len(value) >= 12 && isGenerated(value, lenientPercent)
	case isDirect:
		return len(value) >= 16 && isGenerated(value, strictPercent)
	}
	minLength := 20
	if isNear {
		minLength = 16
	}
	return len(value) >= minLength && hasDigit && tokenChars.containsAll(value) && isGenerated(value, strictPercent)
}

// isChosenPassword reports whether value is one that a person made up for real use, and not for a test or an example.
func isChosenPassword(value string, isVariable bool) bool {
	minKinds, minLength := 3, 8
	if isVariable {
		minKinds, minLength = 2, 7
	}
	return len(value) >= minLength && countCharKinds(value) >= minKinds && !containsStockWord(value) && !countPairs(value).isSequential()
}

func containsStockWord(value string) bool {
	lower := strings.ToLower(value)
	return stockWords.containsWordOf(value) || strings.Contains(lower, "passw") || strings.Contains(lower, "secret") || strings.Contains(lower, "test")
}

// isPGPKeyID recognises the public identifier of a signing key, which GnuPG prints as 16 or 40 hex digits in capitals.
func isPGPKeyID(name, value string) bool {
	name = strings.ToLower(name)
	isKeyName := strings.Contains(name, "key") && !strings.Contains(name, "api") && !strings.Contains(name, "secret")
	return isKeyName && (len(value) == 16 || len(value) == 40) && hexChars.containsAll(value) && value == strings.ToUpper(value)
}

// isNonSecret recognises values that may look generated and are something else.
func isNonSecret(value string) bool {
	return isFiller(value) || isMostlyEscapes(value) || isEncodedStockValue(value) || nonSecretValue().MatchString(value) ||
		isPath(value) && !isGenerated(value, strictPercent+15)
}

// isEncodedStockValue recognises base64 of a stand-in, such as the "user:password" of an example of HTTP Basic.
func isEncodedStockValue(value string) bool {
	decoded := decodeBase64(nil, strings.TrimRight(value, "="))
	return len(decoded) >= len(value)/2 && isText(decoded) && containsStockWord(string(decoded)) && !isGenerated(string(decoded), lenientPercent)
}
