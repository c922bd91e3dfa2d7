package fence

import (
	"slices"
	"strings"
)

// credentialFiles are the base names, besides those of .env files, of files in which programs keep credentials.
var credentialFiles = []string{
	".npmrc", ".yarnrc", ".yarnrc.yml", ".pypirc", ".my.cnf", ".s3cfg", ".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile",
}

// hasCredentialFileName uses no regular expression, since it sees every name in a project's first directories.
func hasCredentialFileName(name string) bool {
	stem, extension, _ := strings.Cut(name, ".")
	isSecretsFile := (stem == "secrets" || stem == "credentials") && slices.Contains([]string{"", "yml", "yaml", "toml", "ini", "properties"}, extension)
	return isSecretsFile || strings.HasSuffix(name, ".tfvars") || slices.Contains(credentialFiles, name)
}

// IsCredentialFile reports whether a file with that base name exists to hold credentials, as a .env file or .npmrc does.
func IsCredentialFile(name string) bool {
	return IsEnvFile(name) || hasCredentialFileName(name)
}

// NeedsFileContext reports whether a line of the named file may hold a secret that only the rest of the file reveals.
func NeedsFileContext(name, line string) bool {
	for start := 0; start < len(line); start++ {
		end := encodedChars.runEnd(line, start)
		if end-start >= minTaggedLength && isGenerated(line[start:end], lenientPercent) {
			return true
		}
		start = end
	}
	return IsCredentialFile(name)
}

// FileSecrets returns the secrets in the content of a file with that base name. In a file whose purpose
// is to hold credentials, any value with a secret-sounding name counts, however plain it is.
func FileSecrets(name string, content []byte) []Secret {
	if IsEnvFile(name) {
		return EnvSecrets(content)
	}
	secrets := DetectSecrets(string(content))
	if !hasCredentialFileName(name) {
		return secrets
	}
	for _, secret := range EnvSecrets(content) {
		isDetected := slices.ContainsFunc(secrets, func(other Secret) bool { return strings.Contains(secret.Value, other.Value) })
		if classifyName("", secret.Name) >= credentialName && !isDetected && !templateValue().MatchString(secret.Value) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
