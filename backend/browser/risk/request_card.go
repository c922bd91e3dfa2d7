package risk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"duscode/backend/browser/tab"
	"duscode/backend/lazyregexp"
	"duscode/backend/policy"
)

const (
	// maxCardBytes is the most of a request's data that a card shows.
	maxCardBytes = 100_000
	// Beyond maxCardRows, parameters are listed as the lines of one field.
	maxCardRows = 12
)

// buildRequestCard lists what the request sends, and says whether that is all of it.
func buildRequestCard(f *features) (card []policy.Field, isComplete bool) {
	card = append(card, policy.Text("Step", f.Caption()))
	values, isComplete := listParameters(f)
	// In a long document, what Dus wrote would be hard to find.
	if !isComplete || len(f.request.parameters) > maxCardRows {
		for _, typed := range f.request.findTypedText() {
			card = append(card, policy.Code("Text that Dus typed", typed))
		}
	}
	card = append(card, values...)
	return append(card, describeDestination(f), policy.Code("Page", f.Page)), isComplete
}

func describeDestination(f *features) policy.Field {
	destination := f.request.maskSecrets(f.request.URL)
	if isSocketMessage(f) {
		return policy.Code("Sent to", destination)
	}
	return policy.Code("Sent to", f.request.Method+" "+destination)
}

// listParameters gives each parameter a row, under its label on the page if it has one.
func listParameters(f *features) (card []policy.Field, isComplete bool) {
	var shownBytes, omittedBytes int
	var otherLines []string
	for _, p := range f.request.parameters {
		value := f.request.maskSecrets(p.value)
		if value != "" && secretNames.matches(normalizeIdentifier(p.name)) {
			value = mask
		}
		if size := len(p.name) + len(value); shownBytes+size > maxCardBytes {
			omittedBytes += size
			continue
		}
		shownBytes += len(p.name) + len(value)
		label := findFieldLabel(f, p.name)
		switch {
		case label == "" && len(f.request.parameters) > maxCardRows:
			otherLines = append(otherLines, p.name+": "+value)
		case strings.Contains(value, "\n"):
			card = append(card, policy.Code(cmp.Or(label, p.name, "Data"), value))
		default:
			card = append(card, policy.Text(cmp.Or(label, p.name, "Data"), cmp.Or(value, "(empty)")))
		}
	}
	if len(otherLines) > 0 {
		card = append(card, policy.Code("Data", strings.Join(otherLines, "\n")))
	}
	if omittedBytes > 0 {
		card = append(card, policy.Text("Not shown", fmt.Sprintf("%d more bytes", omittedBytes)))
	}
	return card, omittedBytes == 0
}

func findFieldLabel(f *features, name string) string {
	if name == "" || f.Target == nil || f.Target.Form == nil {
		return ""
	}
	fields := f.Target.Form.Fields
	// The label of a radio button names one value, and not the parameter.
	index := slices.IndexFunc(fields, func(source tab.Field) bool { return source.Name == name && source.Type != "radio" })
	if index < 0 {
		return ""
	}
	return fields[index].Label
}

// namedValue finds name=value, "name":"value" and a part of a multipart body, inside a value that was not parsed further.
var namedValue = lazyregexp.New(`([\w.%\[\]-]+=)([^&\s";]+)|("[^"]+"\s*:\s*")((?:[^"\\]|\\.)*)|(name="[^"]+"\r\n\r\n)([^\r]*)`)

func (r *requestFeatures) maskSecrets(value string) string {
	for _, password := range r.Passwords {
		escaped, _ := json.Marshal(password) // a string always encodes
		for _, encoded := range []string{password, url.QueryEscape(password), string(escaped[1 : len(escaped)-1])} {
			value = strings.ReplaceAll(value, encoded, mask)
		}
	}
	return namedValue().ReplaceAllStringFunc(value, func(pair string) string {
		groups := namedValue().FindStringSubmatch(pair)
		if name := groups[1] + groups[3] + groups[5]; secretNames.matches(normalizeIdentifier(name)) {
			return name + mask
		}
		return pair
	})
}
