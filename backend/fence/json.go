package fence

import (
	"encoding/json"
	"encoding/json/jsontext"
	"strings"
)

// MaskJSON is Mask for text that, if it is JSON, must stay so. A number that holds a secret becomes a string.
func (m *Masker) MaskJSON(text string) string {
	if m == nil || !json.Valid([]byte(text)) {
		return m.Mask(text)
	}
	var spans []span
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	prefix := "" // the member's name, which is the context of its value
	for {
		previousEnd := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return replaceSpans(text, spans)
		}
		if token.Kind() != '"' && token.Kind() != '0' {
			prefix = ""
			continue
		}
		value, end := token.String(), int(decoder.InputOffset())
		if masked := m.maskMember(prefix, value); masked != value {
			encoded, _ := json.Marshal(masked) // a string always marshals
			spans = append(spans, span{end - len(strings.TrimLeft(text[previousEnd:end], ",: \t\r\n")), end, string(encoded)})
		}
		prefix = ""
		if kind, length := decoder.StackIndex(decoder.StackDepth()); kind == '{' && length%2 == 1 {
			prefix = value + `: "`
		}
	}
}

// maskMember masks a value as it would be masked between prefix and a closing quote, and then on its own.
func (m *Masker) maskMember(prefix, value string) string {
	if prefix != "" && !strings.Contains(value, "\n") {
		if masked, isIntact := strings.CutPrefix(m.Mask(prefix+value+`"`), prefix); isIntact {
			value = strings.TrimSuffix(masked, `"`)
		}
	}
	return m.Mask(value)
}
