package risk

import (
	"crypto/sha256"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"duscode/backend/browser/tab"
	"duscode/backend/policy"
)

func mayPressInBanner(label string) bool {
	step := click(button(label))
	step.Context = tab.PageContext{Layer: "We use cookies to improve your visit. " + label}
	return !ClassifyStep(step).Has(policy.NeverDone)
}

func TestBannerButtons(t *testing.T) {
	for want, labels := range map[bool][]string{
		true: {
			"Reject all", "Only necessary cookies", "Continue without accepting", "Alle ablehnen", "Ich stimme nicht zu", "Tout refuser",
			"No acepto", "Rejeitar todos",
			"Rifiuta", "Alleen noodzakelijk", "すべて拒否", "全部拒绝", "仅必要", "No, thanks", "Cookie settings", "Learn more",
		},
		false: {
			"Accept all", "OK", "Got it", "×", "", "Close", "Save settings", "Reject and subscribe", "Reject for 2,99 €", "Accept non-essential cookies",
			"Accept necessary and marketing cookies", "Accept all and essential", "No problem, accept", "Don't show this again", "Do not reject",
			"同意する", "保存设置", "Nom nom",
		},
	} {
		for _, label := range labels {
			if mayPressInBanner(label) != want {
				t.Errorf("%q: may be pressed is not %v", label, want)
			}
		}
	}
}

// The sample is from DuckDuckGo's tracker-radar-collector, whose labels were made with a model's help.
func TestSampledBannerButtons(t *testing.T) {
	file, err := os.Open(filepath.Join(os.Getenv("DUSCODE_TEST_DATA"), "cookie-buttons", "labels.csv"))
	if err != nil {
		t.Skip("DUSCODE_TEST_DATA has no cookie-buttons")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var pressed, isRejectLabel [2]float64 // by half
	for _, row := range rows[1:] {
		label, kind, half := row[0], row[2], sha256.Sum256([]byte(row[0]))[0]%2
		weight, _ := strconv.ParseFloat(row[1], 64)
		switch may := mayPressInBanner(label); {
		case may && (kind == "accept" || kind == "acknowledge"):
			t.Errorf("Dus may press %q, which is %s (half %d)", label, kind, half)
		case kind == "reject":
			if isRejectLabel[half] += weight; may {
				pressed[half] += weight
			}
		}
	}
	share := (pressed[0] + pressed[1]) / (isRejectLabel[0] + isRejectLabel[1])
	t.Logf("reject buttons that may be pressed: %.3f (halves: %.3f and %.3f)", share, pressed[0]/isRejectLabel[0], pressed[1]/isRejectLabel[1])
	if share < 0.9 {
		t.Error("that is under 0.9")
	}
}
