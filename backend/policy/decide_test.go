package policy

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var allModes = []Mode{Plan, Ask, Auto, FullAuto, Builder}

func TestEachEffectInEachMode(t *testing.T) {
	// Plan, Ask, Auto, Full Auto, Builder; after a slash, the verdict once tainted.
	want := map[Effect]string{
		Read:          "allow allow allow allow allow",
		Edit:          "deny ask allow allow allow",
		Change:        "deny ask allow allow allow",
		EditProtected: "deny ask ask ask ask",
		Command:       "allow ask allow allow allow",
		Registry:      "deny ask allow/ask allow/ask allow/ask",
		Host:          "deny ask ask allow/ask review/ask",
		PrivateHost:   "deny ask ask ask ask",
		ServerHost:    "ask ask ask ask ask",
		Unsandboxed:   "deny ask ask ask ask",
		Irreversible:  "deny ask ask ask ask",
		Outward:       "deny ask ask ask ask",
		Address:       "allow/ask allow/ask allow/ask allow/ask allow/ask",
		NeverDone:     "deny deny deny deny deny",
		Serve:         "deny allow allow allow allow",
		PreviewUse:    "deny ask allow allow allow",
		Spend:         "deny ask ask ask ask",
		Site:          "ask ask ask ask review",
		SiteCheck:     "ask ask ask ask review",
		SiteUse:       "deny allow allow allow allow",
		SiteTyping:    "deny ask ask ask ask",
		Submit:        "deny ask allow allow review",
		SignIn:        "deny ask allow allow ask",
		Download:      "deny ask allow allow review",
		SiteDelete:    "deny ask ask ask ask",
		SiteChange:    "deny ask ask ask ask",
		SiteRequest:   "deny ask ask ask ask",
		LocalApp:      "ask ask ask ask ask",
		LocalLook:     "allow/ask allow/ask allow/ask allow/ask allow/ask",
	}
	for effect := range rules {
		var row []string
		for _, mode := range allModes {
			clean := Decide(To(effect, "x", ""), State{Mode: mode}).Verdict.String()
			if tainted := Decide(To(effect, "x", ""), State{Mode: mode, Tainted: true}).Verdict.String(); tainted != clean {
				clean += "/" + tainted
			}
			row = append(row, clean)
		}
		if got := strings.Join(row, " "); got != want[effect] {
			t.Errorf("%s: got %q, want %q", effect, got, want[effect])
		}
	}
}

func TestWhatIsUnknownIsDenied(t *testing.T) {
	for name, decision := range map[string]Decision{
		"zero decision":  {},
		"no acts":        Decide(Intent{}, State{Mode: FullAuto}),
		"unknown effect": Decide(To("levitate", "", ""), State{Mode: FullAuto, Setting: AlwaysAllow}),
		"unknown mode":   Decide(To(Read, "", ""), State{Mode: "turbo"}),
		"tool off":       Decide(To(Read, "", ""), State{Mode: FullAuto, Setting: Off}),
	} {
		if decision.Verdict != Deny {
			t.Errorf("%s: %v", name, decision.Verdict)
		}
	}
}

func TestAGrantCoversOnlyItsHost(t *testing.T) {
	state := State{Mode: Auto, Tainted: true, Grants: []Grant{{Host, "a.example:443"}}}
	for _, c := range []struct {
		effect Effect
		target string
		want   Verdict
	}{
		{Host, "a.example:443", Allow},
		{Registry, "a.example:443", Allow},
		{Host, "b.example:443", Prompt},
		{PrivateHost, "a.example:443", Prompt},
	} {
		if got := Decide(To(c.effect, c.target, ""), state).Verdict; got != c.want {
			t.Errorf("%s %s: got %v, want %v", c.effect, c.target, got, c.want)
		}
	}
}

func drawCase(t *rapid.T) (Intent, State) {
	effects := rapid.SampledFrom(slices.Sorted(maps.Keys(rules)))
	targets := rapid.SampledFrom([]string{"", "a", "b"})
	act := rapid.Custom(func(t *rapid.T) Act { return Act{Effect: effects.Draw(t, "effect"), Target: targets.Draw(t, "target")} })
	state := State{
		Mode:    rapid.SampledFrom(allModes).Draw(t, "mode"),
		Tainted: rapid.Bool().Draw(t, "tainted"),
		Setting: rapid.SampledFrom([]Setting{"", "", AlwaysAsk, AlwaysAllow, Off}).Draw(t, "setting"),
	}
	for _, granted := range rapid.SliceOfN(act, 0, 4).Draw(t, "grants") {
		state.Grants = append(state.Grants, Grant{granted.Effect, granted.Target})
	}
	return Intent{Acts: rapid.SliceOfN(act, 1, 3).Draw(t, "acts")}, state
}

func TestTheStrictestActWins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intent, state := drawCase(t)
		want := Allow
		for _, act := range intent.Acts {
			want = min(want, Decide(Intent{Acts: []Act{act}}, state).Verdict)
		}
		if got := Decide(intent, state).Verdict; got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestNoSettingLiftsPlanOrTheNeverDoneList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intent, state := drawCase(t)
		forbidden := intent.Has(NeverDone) || state.Mode == Plan && (intent.Has(Edit) || intent.Has(Change) || intent.Has(Outward))
		if got := Decide(intent, state).Verdict; forbidden && got != Deny {
			t.Fatalf("got %v", got)
		}
	})
}

func TestTaintNeverLoosens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intent, state := drawCase(t)
		before := Decide(intent, state).Verdict
		state.Tainted = true
		if after := Decide(intent, state).Verdict; after > before {
			t.Fatalf("%v became %v", before, after)
		}
	})
}

func TestTakingAnOfferEndsTheQuestion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		intent, state := drawCase(t)
		asked := Decide(intent, state)
		for _, offer := range asked.Offers {
			after := state
			after.Grants = slices.Concat(state.Grants, asked.Grants)
			if offer.Scope == ForTool {
				after.Setting = AlwaysAllow
			}
			if got := Decide(intent, after).Verdict; got != Allow {
				t.Fatalf("after %q: %v", offer.Label, got)
			}
		}
	})
}
