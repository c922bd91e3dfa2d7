package fence_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/fence"
)

const (
	token = `p@ss "w/örd"+100%\😀~?>`
	pem   = "-----BEGIN KEY-----\nMIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIB\n-----END KEY-----\n"
)

func masker(namesAndValues ...string) *fence.Masker {
	var secrets []fence.Secret
	for i := 0; i < len(namesAndValues); i += 2 {
		secrets = append(secrets, fence.Secret{Name: namesAndValues[i], Value: namesAndValues[i+1]})
	}
	return fence.NewMasker(secrets)
}

func jsonEscaped(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func wrapped(text string, width int, lineBreak string) string {
	if len(text) <= width {
		return text
	}
	return text[:width] + lineBreak + wrapped(text[width:], width, lineBreak)
}

var encoders = []func(string) string{
	func(s string) string { return s },
	url.QueryEscape,
	url.PathEscape,
	jsonEscaped,
	base64Of,
	func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	func(s string) string { return jsonEscaped(jsonEscaped(s)) },
	func(s string) string { return hex.EncodeToString([]byte(s)) },
	func(s string) string { return wrapped(fmt.Sprintf("%X", s), 6, "\n") },
	func(s string) string { return wrapped(fmt.Sprintf("% x", s), 8, "\n") },
	func(s string) string { return "%" + wrapped(fmt.Sprintf("%x", s), 2, "%") },
	func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	func(s string) string { return wrapped(base64Of(s), 5, "\r\n  ") },
	func(s string) string { return jsonEscaped(wrapped(base64Of(s), 7, "\n")) },
	func(s string) string { return url.QueryEscape(base64Of(s)) },
}

func secretValues() *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune(`abAB01 %\+"/-_<é😀`)), 8, 30, -1).Filter(func(s string) bool { return s == strings.TrimSpace(s) })
}

func TestMask(t *testing.T) {
	m := masker("T", token, "KEY", pem, "A", "abcdefgh", "B", "efghijkl", "LONG", "abcdefgh-more", "TINY", "abc", "R", "zzzz", "S", "secret:")
	for text, want := range map[string]string{
		"nothing here, 100% \\ abc":                          "nothing here, 100% \\ abc",
		"x=" + token + ";":                                   "x=[secret:T];",
		`p@ss \"w\/\u00F6rd\"+100%\\\ud83d\ude00~?>`:         "[secret:T]",
		`p@ss%20%22w/%c3%b6rd%22+100%25%5C%F0%9F%98%80~?%3e`: "[secret:T]",
		pem:                        "[secret:KEY]\n",
		"2\thkiG9w0BAQEFAASC\r\n":  "2\t[secret:KEY]\r\n",
		"-----BEGIN KEY-----":      "-----BEGIN KEY-----",
		"abcdefghijkl":             "[secret:A][secret:B]",
		"abcdefgh-more abcdefgh-m": "[secret:LONG] [secret:A]-m",
		"zzzzzzzzz":                "[secret:R]",
		"a secret: [secret:A]":     "a [secret:S] [secret:A]",
	} {
		if got := m.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestANilMaskerHidesNothing(t *testing.T) {
	var m *fence.Masker
	stream := m.Stream()
	restored, err := m.Restore("[secret:A]", "")
	if m.Mask(token) != token || stream.Write(token)+stream.Flush() != token || restored != "[secret:A]" || err != nil {
		t.Error("a nil masker changed something")
	}
}

func TestEveryEncodingIsMaskedWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := secretValues().Draw(t, "value")
		m := masker("S", value)
		for i, encode := range encoders {
			if got := m.Mask("(" + encode(value) + ")"); got != "([secret:S])" {
				t.Fatalf("encoder %d: %q became %q", i, encode(value), got)
			}
		}
	})
}

func TestBase64IsMaskedAtEveryAlignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := secretValues().Draw(t, "value")
		before, after := strings.Repeat("u", rapid.IntRange(0, 80).Draw(t, "before")), strings.Repeat("\n", rapid.IntRange(0, 3).Draw(t, "after"))
		got := masker("S", value).Mask(wrapped(base64Of(before+value+after), 76, "\n"))
		head, tail, found := strings.Cut(strings.ReplaceAll(got, "\n", ""), "[secret:S]")
		if !found || len(head) > (len(before)*8+5)/6 || len(strings.TrimRight(tail, "=")) > (len(after)*8+5)/6+1 {
			t.Fatalf("got %q", got)
		}
	})
}

// textWithSecrets mixes secrets that overlap, their encodings, pieces of those, and noise.
func textWithSecrets(t *rapid.T) (*fence.Masker, string) {
	a, b := secretValues().Draw(t, "a"), secretValues().Draw(t, "b")
	values := []string{a, b, string([]rune(a)[4:]) + b, "aaaa", "line one\nline two"}
	var text strings.Builder
	for range rapid.IntRange(0, 8).Draw(t, "pieces") {
		piece := rapid.SampledFrom(encoders).Draw(t, "encoder")(rapid.SampledFrom(values).Draw(t, "value"))
		text.WriteString(piece[:max(0, len(piece)-rapid.SampledFrom([]int{0, 0, 1, 5}).Draw(t, "short"))])
		text.WriteString(rapid.SampledFrom([]string{"", " ", "\n", "%", `\`, "a", "[secret:A]", "[secret:OTHER]"}).Draw(t, "noise"))
	}
	return masker("A", values[0], "B", values[1], "AB", values[2], "R", values[3], "L", values[4]), text.String()
}

func TestAStreamEqualsMaskHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, text := textWithSecrets(t)
		stream, got := m.Stream(), strings.Builder{}
		for rest := text; rest != ""; {
			size := min(len(rest), rapid.IntRange(1, 12).Draw(t, "size"))
			got.WriteString(stream.Write(rest[:size]))
			rest = rest[size:]
		}
		if got := got.String() + stream.Flush(); got != m.Mask(text) {
			t.Fatalf("streamed %q, whole %q", got, m.Mask(text))
		}
	})
}

func TestAStreamHoldsBackOnlyAPossibleStart(t *testing.T) {
	stream := masker("K", "sk-12345678").Stream()
	for _, step := range [][2]string{{"Hello, world. ", "Hello, world. "}, {"Use sk-12", "Use "}, {"9 or sk-1", "sk-129 or "}, {"2345678", "[secret:K]"}, {" sk", " "}} {
		if got := stream.Write(step[0]); got != step[1] {
			t.Errorf("Write(%q) = %q, want %q", step[0], got, step[1])
		}
	}
	if got := stream.Flush(); got != "sk" {
		t.Errorf("Flush = %q", got)
	}
}

func TestEscapeCharactersDoNotMakeTheSearchExplode(t *testing.T) {
	text := strings.Repeat(`\`, 2000)
	if got := masker("S", strings.Repeat(`\`, 200)+"x").Mask(text); got != text {
		t.Errorf("got %.40q", got)
	}
}
