//go:build linux

package sites_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"duscode/backend/session"
)

// The sample is from DuckDuckGo's tracker-radar-collector, whose labels were made with a model's help.
// Package risk tries all of it. Here the browser shows each text that occurs at least ten times.
func TestSampledButtonsInABanner(t *testing.T) {
	file, err := os.Open(filepath.Join(os.Getenv("DUSCODE_TEST_DATA"), "cookie-buttons", "labels.csv"))
	if err != nil {
		t.Skip("DUSCODE_TEST_DATA has no cookie-buttons")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	must(t, err)
	least := 10
	if os.Getenv("DUSCODE_WHOLE_SAMPLE") != "" {
		least = 1
	}
	d := newInternet(t).visit(t, "news.example/", `<h1>News</h1><div style="position:fixed;top:0"><p>We use cookies.</p>
		<button id=b `+corner+` onclick="window.pressed = true; document.title = Math.random()"></button></div>`)
	var pressed, rejects int
	for _, row := range rows[1:] {
		label, kind := row[0], row[2]
		weight, _ := strconv.Atoi(row[1])
		if weight < least || kind == "other" || kind == "settings" {
			continue
		}
		_, err := d.Session.ActivePage().Evaluate("label => { b.textContent = label; window.pressed = false }", label)
		must(t, err)
		d.NewTurn()
		result := d.Try(inCorner(d)...)
		was, err := d.Session.ActivePage().Evaluate("window.pressed")
		must(t, err)
		if kind == "reject" {
			if rejects += weight; was == true {
				pressed += weight
			}
		} else if was == true || result.Status != session.Refused {
			t.Errorf("%q, which is %s, was not refused", label, kind)
		}
	}
	t.Logf("pressed %d of %d reject buttons, by occurrences", pressed, rejects)
	if pressed*10 < rejects*9 {
		t.Error("that is under 90%")
	}
}
