package tab

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"duscode/backend/browser/chromium"
	"duscode/backend/browser/chromium/chromiumtest"
	"duscode/backend/netguard/netguardtest"
)

func TestAimFindsTheRealTarget(t *testing.T) {
	internet := netguardtest.New(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Host == "shop.example" {
			fmt.Fprint(w, `<body style="margin:0"><iframe src="http://pay.example/" style="border:0"></iframe>`)
			return
		}
		fmt.Fprint(w, `<body style="margin:0"><form action=/harmless method=post><button formaction=/charge><b>Pay</b></button>
Total 20 <input name=action aria-label=Card autocomplete=cc-number><input name=pin type=password value=98765></form>`)
	}))
	client := chromiumtest.Engine(t, internet.Guard()).Open(chromium.Use{InitScript: Hook})
	page, err := client.NewPage(t.Context(), "http://shop.example/")
	if err != nil {
		t.Fatal(err)
	}
	tab, err := Attach(t.Context(), page, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tab.Do(t.Context(), Step{Action: Open, URL: "http://shop.example/"}); err != nil {
		t.Fatal(err)
	}
	form := &Form{Action: "http://pay.example/charge", Method: "POST", Submit: "Pay", Fields: []Field{
		{Name: "action", Type: "text", Autocomplete: "cc-number", Label: "Card"}, {Name: "pin", Type: "password", Masked: true, Filled: true},
	}}
	for _, c := range []struct {
		step    Step
		label   string
		submits bool
	}{
		{Step{Action: Click, X: new(18.0), Y: new(10.0)}, "Pay", true},
		{Step{Action: Press, Element: 1, Key: "Space"}, "Pay", true},
		{Step{Action: Press, Element: 2, Key: "Space"}, "Card", false},
		{Step{Action: Press, Element: 2, Key: "enter"}, "Card", true},
		{Step{Action: Type, Element: 2, Text: "4"}, "Card", false},
		{Step{Action: Type, Element: 2, Text: "4\n"}, "Card", true},
	} {
		aimed, err := tab.Aim(t.Context(), c.step)
		if err != nil {
			t.Fatal(err)
		}
		target := aimed.Target
		if target.Label != c.label || aimed.Submits != c.submits || target.Origin != "http://pay.example" {
			t.Errorf("%+v: submits = %v, target = %+v", c.step, aimed.Submits, target)
		}
		if difference := cmp.Diff(form, target.Form); difference != "" {
			t.Error(difference)
		}
	}
}

func TestAnyViewFitsItsBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) item {
			return item{
				ID: rapid.IntRange(0, 1).Draw(t, "id"), Role: "button", Name: rapid.String().Draw(t, "name"),
				Text:   strings.Repeat(rapid.String().Draw(t, "text"), rapid.IntRange(1, 300).Draw(t, "times")),
				Floats: rapid.Bool().Draw(t, "floats"), Covered: rapid.Bool().Draw(t, "covered"),
			}
		}), 0, 100).Draw(t, "items")
		shown, _ := fit(items, lookBudget)
		if total(shown) > lookBudget {
			t.Fatalf("it costs %d", total(shown))
		}
		for _, one := range shown {
			if !utf8.ValidString(one.Text) {
				t.Fatalf("%q was cut within a character", one.Text)
			}
		}
	})
}

func TestParseAddress(t *testing.T) {
	for written, want := range map[string]string{
		"shop.example/a?b": "https://shop.example/a?b", "\tlocalhost:5173/x\n": "http://localhost:5173/x", "HTTP://shop.example": "http://shop.example",
		"example.com/?to=http://x.org": "https://example.com/?to=http://x.org", "staging.example:8080/a b": "http://staging.example:8080/a%20b",
		"192.168.1.5": "http://192.168.1.5", "how to cook": "",
		"javascript:alert(1)": "", "file:///tmp/a": "", "data:text/html,a": "", "http://ada:pw@shop.example/": "", "about:blank": "", "": "",
	} {
		if got, err := ParseAddress(written); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("%q gave %v, %v; want %q", written, got, err, want)
		}
	}
}

func TestParseChord(t *testing.T) {
	for written, want := range map[string]chord{
		"Enter": {"Enter", 0}, "esc": {"Escape", 0}, "Ctrl+A": {"a", control}, "Control+Shift+z": {"Z", control | shift},
		"+": {"+", 0}, "Control++": {"+", control}, "f5": {"F5", 0}, "F": {"F", 0}, "Shift": {"Shift", shift},
	} {
		if got, err := parseChord(written); got != want || err != nil {
			t.Errorf("%q gave %+v, %v", written, got, err)
		}
	}
}

func TestOnlyPasswordsLeaveAnAddress(t *testing.T) {
	if got := WithoutPasswords("/?loginPass=a&passenger_count=2&user_pw=b&pw2=c"); got != "/?loginPass=••••&passenger_count=2&user_pw=••••&pw2=••••" {
		t.Error(got)
	}
}
