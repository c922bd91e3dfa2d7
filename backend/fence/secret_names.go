package fence

import "strings"

// nameKind says how strongly a name suggests that its value is a secret.
type nameKind int

const (
	otherName nameKind = iota
	// metadataName is about a secret and holds none, or holds a key that is public: TOKEN_URL, publicKey.
	metadataName
	// bareKeyName is "key" alone, which is mostly the key of a map.
	bareKeyName
	credentialName
	// passwordName may have a value that a person chose.
	passwordName
)

var (
	passwordNouns   = newWordSet("pass passe pwd pw passphrase passwort kennwort senha")
	credentialNouns = newWordSet("secrets tokens credential credentials creds auth authorization bearer pat")
	// topicNouns name a secret only as the last word, or before "header". Elsewhere they name a subject, as in AuthProvider.
	topicNouns = newWordSet("auth authorization")
	// keyQualifiers make a credential of "key" in prose.
	keyQualifiers = newWordSet("api secret access private license licence auth master signing encryption account client app service admin deploy")
	// publicQualifiers come before the noun of a value that gives no access.
	publicQualifiers = newWordSet(`public pub publishable site page next prev previous continuation pagination cursor sync delta csrf xsrf csrfmiddleware
		authenticity idempotency cache sort partition foreign row object routing hashed encoded encrypted gpg pgp host websocket`)
	// metadataWords come after the noun, or label another value.
	metadataWords = newWordSet(`id ids uuid guid identifier name names url uri endpoint host path file filename dir type kind format prefix pattern regex
		hash hashed hasher digest sha md checksum integrity fingerprint thumbprint etag commit revision rev version ref arn address label
		length size algorithm alg chars alphabet charset public certificate cert begin signature nonce iv`)
)

func classifyNoun(word string) nameKind {
	switch {
	case hasSuffixFold(word, "password") || hasSuffixFold(word, "passwd") || passwordNouns.contains(word):
		return passwordName
	case strings.EqualFold(word, "key") || strings.EqualFold(word, "keys"):
		return bareKeyName
	case hasSuffixFold(word, "secret") || hasSuffixFold(word, "token") || hasSuffixFold(word, "key"):
		return credentialName
	case hasSuffixFold(word, "pass") || hasSuffixFold(word, "pwd"): // DBPASS, requirepass
		return credentialName
	case credentialNouns.contains(word):
		return credentialName
	}
	return otherName
}

// classifyName judges an identifier by its last secret-sounding noun and the words around that. previous is the word before it in prose.
func classifyName(previous, identifier string) nameKind {
	kind, isFirstWord := otherName, true
	for word, rest := nextWord(identifier); word != ""; word, rest = nextWord(rest) {
		switch noun := classifyNoun(word); {
		case noun == otherName:
			if kind != otherName && metadataWords.contains(word) {
				kind = metadataName
			} else if kind == credentialName && topicNouns.contains(previous) && !strings.EqualFold(word, "header") {
				kind = otherName
			}
		case publicQualifiers.contains(previous) || hasPublicPrefix(word):
			kind = metadataName
		case noun == bareKeyName && (keyQualifiers.contains(previous) || !isFirstWord):
			kind = credentialName
		default:
			kind = noun
		}
		previous, isFirstWord = word, strings.HasPrefix(rest, ".")
	}
	return kind
}

// hasPublicPrefix recognises a qualifier that is joined to its noun, as in "pubkey".
func hasPublicPrefix(word string) bool {
	for _, noun := range []string{"key", "token"} {
		if hasSuffixFold(word, noun) && publicQualifiers.contains(word[:len(word)-len(noun)]) {
			return true
		}
	}
	return false
}

// mayBeEnglishWord is true of a name such as "bypass", which suggests a secret only outside prose.
func mayBeEnglishWord(name string) bool {
	return len(name) > len("pass") && strings.HasSuffix(name, "pass") && strings.Trim(name[1:], alphanumerics[26:52]) == ""
}

// endsInNoun reports whether the last word of an identifier is a secret-sounding noun.
func endsInNoun(identifier string) (isNoun bool) {
	for word, rest := nextWord(identifier); word != ""; word, rest = nextWord(rest) {
		isNoun = classifyNoun(word) != otherName
	}
	return isNoun
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && text[len(text)-1]|0x20 == suffix[len(suffix)-1] && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}
