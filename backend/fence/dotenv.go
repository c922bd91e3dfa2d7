package fence

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"duscode/backend/lazyregexp"
)

// A line that is commented out counts too: an old key is often still valid.
var envAssignment = lazyregexp.New(`(?m)^[ \t#]*(?:export[ \t]+)?(\w[\w.-]*)[ \t]*(?:=|:[ \t])[ \t]*`)

// pemBlock is a key that was pasted over several lines without quotes.
var pemBlock = lazyregexp.New(`^-----BEGIN [^-]+-----[\w\s+/=]+-----END [^-]+-----`)

var (
	templateName = lazyregexp.New(`^(example|sample|template|dist)\.env$|[._-](example|sample|template|dist)$`)
	accountName  = lazyregexp.New(`(?i)(user(name)?|db|database|db_name)$`)
)

// IsEnvFile reports whether a file's base name is that of a .env file that is no template.
func IsEnvFile(name string) bool {
	if name == ".flaskenv" || name == ".secrets" || strings.HasPrefix(name, ".dev.vars") {
		return !templateName().MatchString(name)
	}
	rest, starts := strings.CutPrefix(name, ".env")
	if !strings.HasSuffix(name, ".env") && (!starts || rest != "rc" && !strings.ContainsAny(rest[:1], ".-_~")) {
		return false
	}
	return !templateName().MatchString(name)
}

// EnvSecrets gives the secret-looking values of a .env file. Each line is read
// alone, where a dotenv library would give up at the first bad one, and
// variables are not expanded, because it is the file's own text that must be hidden.
func EnvSecrets(dotenv []byte) []Secret {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), dotenv); err == nil {
		dotenv = decoded
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(dotenv))
	var secrets []Secret
	seen, accounts := map[Secret]bool{}, map[string]bool{}
	for _, at := range envAssignment().FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		mayBeProse := strings.Contains(text[at[0]:at[2]], "#") && text[at[3]:at[1]] != "="
		for _, value := range readings(text[at[1]:]) {
			if mayBeProse && (strings.Contains(value, " ") || name != strings.ToUpper(name) && plainValue().MatchString(value)) {
				continue // such as "# Token: ask the team"
			}
			accounts[value] = accounts[value] || accountName().MatchString(name) && !secretName().MatchString(name)
			for _, part := range SecretParts(name, value) {
				if secret := (Secret{Name: name, Value: part}); !seen[secret] {
					seen[secret] = true
					secrets = append(secrets, secret)
				}
			}
		}
	}
	// A password that repeats the name of its user or database is a stock one, and the word is all over the project.
	return slices.DeleteFunc(secrets, func(secret Secret) bool { return accounts[secret.Value] && plainValue().MatchString(secret.Value) })
}

// readings gives the value that starts text, as written and as a program would get it.
func readings(text string) []string {
	if value, ok := quotedValue(text); ok {
		return []string{value, strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`, `\'`, `'`, `\$`, `$`, `\\`, `\`).Replace(value)}
	}
	if block := pemBlock().FindString(text); block != "" {
		return []string{block}
	}
	line, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(line, "# ") {
		return nil
	}
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	return []string{strings.Trim(line, " \t\"'`")}
}

// quotedValue fails on a quote that is never closed, or is closed only by a later value's opening quote.
func quotedValue(text string) (string, bool) {
	if text == "" || !strings.ContainsAny(text[:1], "\"'`") {
		return "", false
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			rest := strings.TrimLeft(text[i+1:], " \t;,")
			return text[1:i], rest == "" || rest[0] == '\n' || rest[0] == '#'
		}
	}
	return "", false
}
