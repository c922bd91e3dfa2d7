package fence

import "strings"

// tokenFormat is a family of tokens that start with a fixed prefix.
type tokenFormat struct {
	label    string
	prefixes string // separated by spaces; each has at least anchorLength bytes
	// The body is what follows the prefix.
	bodyChars     *charClass
	minBodyLength int
	// isAmbiguous marks a prefix that other text has too, so the body must look generated.
	isAmbiguous bool
	// headChars is set for a format whose "prefix" is in the middle of the token, after at least three such characters.
	headChars *charClass
	// isPrefixPublic keeps the prefix visible.
	isPrefixPublic bool
}

var (
	upperAlphanumericChars = newCharClass(alphanumerics[:26] + alphanumerics[52:])
	digitChars             = newCharClass(alphanumerics[52:])
	azureSecretChars       = newCharClass(alphanumerics + "_.~-")
)

var tokenFormats = []tokenFormat{
	{label: "github-token", prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", bodyChars: nameChars, minBodyLength: 30},
	{label: "gitlab-token", bodyChars: nameChars, minBodyLength: 20, prefixes: `glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glagent-
		glimt- glffct- GR1348941`},
	{label: "anthropic-key", prefixes: "sk-ant-", bodyChars: urlSafeChars, minBodyLength: 30},
	{label: "openai-key", prefixes: "sk-proj- sk-svcacct- sk-admin-", bodyChars: urlSafeChars, minBodyLength: 30},
	{label: "stripe-key", prefixes: "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", bodyChars: base64Chars, minBodyLength: 20},
	{label: "aws-key", prefixes: "AKIA ASIA ABIA ACCA", bodyChars: upperAlphanumericChars, minBodyLength: 16},
	{label: "google-key", prefixes: "AIza", bodyChars: urlSafeChars, minBodyLength: 35},
	{label: "google-token", prefixes: "ya29. GOCSPX-", bodyChars: nameChars, minBodyLength: 24},
	{label: "slack-token", prefixes: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp-", bodyChars: nameChars, minBodyLength: 24},
	{label: "npm-token", prefixes: "npm_", bodyChars: alphanumericChars, minBodyLength: 32},
	{label: "pypi-token", prefixes: "pypi-AgE", bodyChars: urlSafeChars, minBodyLength: 40},
	{label: "huggingface-token", prefixes: "hf_ api_org_", bodyChars: alphanumericChars, minBodyLength: 30},
	{label: "sendgrid-key", prefixes: "SG.", bodyChars: tokenChars, minBodyLength: 60},
	{label: "age-key", prefixes: "AGE-SECRET-KEY-", bodyChars: urlSafeChars, minBodyLength: 50},
	{label: "jwt", prefixes: "eyJ", bodyChars: nameChars, minBodyLength: 40},
	{label: "token", bodyChars: urlSafeChars, minBodyLength: 28, prefixes: `dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ lin_api_ lin_oauth_ sntryu_
		glsa_ dckr_pat_ dckr_oat_ rubygems_ CLOJARS_ PMAK- pplx- gsk_ xkeysib- sbp_ sb_secret_ ntn_ figd_ nfp_ pnu_ HRKU- tskey- sq0csp- lsv2_ nvapi- tvly-
		shippo_live_ shippo_test_ duffel_live_ duffel_test_ FLWSECK- NRAK- CCIPAT_ bkua_ sgp_ fo1_ rdme_ sha256~
		p8e- fio-u- tk-us- s-s4t2ud- s-s4t2af- FLWSECK_TEST-`},
	{label: "token", bodyChars: tokenChars, minBodyLength: 32, prefixes: `sntrys_ glc_ hvs. hvb. dp.pt. dp.st. dp.sa. dt0c01. pscale_tkn_ pscale_pw_
		pscale_oauth_ ops_eyJ fm2_ ATATT3 ATCTT3 sk.eyJ fm1a_ fm1r_ bedrock-api-key-`},
	{label: "token", bodyChars: urlSafeChars, minBodyLength: 20, isAmbiguous: true, prefixes: "sk- sk_ xai- sq0atp-"},
	{label: "token", bodyChars: alphanumericChars, minBodyLength: 32, isAmbiguous: true, prefixes: "dapi pul- key- r8_ secret_ AKCp EZAK EZTK ico-"},
	{label: "token", bodyChars: alphanumericChars, minBodyLength: 16, isAmbiguous: true, prefixes: "LTAI sm_pat_ sm_aat_ sm_sat_"},
	{label: "token", bodyChars: tokenChars, minBodyLength: 56, isAmbiguous: true, prefixes: "ABSK cmVmd pat. sat."},
	{label: "token", bodyChars: azureSecretChars, headChars: azureSecretChars, minBodyLength: 31, isAmbiguous: true, prefixes: "7Q~ 8Q~ .atlasv1."},
	{label: "token", bodyChars: urlSafeChars, headChars: digitChars, minBodyLength: 33, isAmbiguous: true, prefixes: ":AA"},
	{label: "webhook", bodyChars: encodedChars, minBodyLength: 30, isPrefixPublic: true, prefixes: `hooks.slack.com/services/ hooks.slack.com/workflows/
		hooks.slack.com/triggers/ discord.com/api/webhooks/ discordapp.com/api/webhooks/`},
}

// findToken adds the token of this format that starts with prefix at start, if there is one.
func (d *detector) findToken(format *tokenFormat, prefix string, start int) {
	bodyStart := start + len(prefix)
	if start < d.tokenEnd || format.headChars == nil && !startsWord(d.text, start) {
		return
	}
	body := strings.TrimRight(d.text[bodyStart:format.bodyChars.runEnd(d.text, bodyStart)], ".")
	if len(body) < format.minBodyLength {
		return
	}
	end := bodyStart + len(body)
	d.tokenEnd = end
	if format.headChars != nil {
		headStart := format.headChars.runStart(d.text, start)
		if start-headStart < 3 {
			return
		}
		start = headStart
	}
	if !format.acceptsBody(body) || d.isInsideEncodedData(start, end) {
		return
	}
	if format.isPrefixPublic {
		start = bodyStart
	}
	d.add(start, end, format.label)
}

func (f *tokenFormat) acceptsBody(body string) bool {
	switch {
	case isFiller(body):
		return false
	case f.label == "jwt":
		parts := strings.Split(body, ".")
		return len(parts) >= 3 && len(parts[len(parts)-1]) >= 16 // without a signature it grants nothing
	case f.label == "aws-key":
		return len(body) == f.minBodyLength && (strings.ContainsAny(body, "0123456789") || !isWords(body))
	case f.isAmbiguous:
		return isGenerated(body, strictPercent)
	}
	return !isWords(body) || isGenerated(body, lenientPercent)
}

// isInsideEncodedData reports whether a prefix occurs by chance in base64, after one of its symbols.
func (d *detector) isInsideEncodedData(start, end int) bool {
	const lookBehind = 40
	before := d.text[max(0, start-lookBehind):start]
	isData := len(before) == lookBehind && encodedChars.containsAll(before) && isGenerated(before, strictPercent)
	return isData || byteAt(d.text, end) == '+' && alphanumericChars[byteAt(d.text, end+1)] && strings.ContainsAny(before[max(0, len(before)-1):], "+/")
}

// isFiller reports whether a value is padded out the way that documentation does it.
func isFiller(value string) bool {
	return strings.Contains(value, "xxxxxx") || strings.Contains(value, "XXXXXX") || strings.Contains(value, "****") ||
		strings.Contains(value, "...") || strings.Count(value, "0")*4 > len(value)*3
}
