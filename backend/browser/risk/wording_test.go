package risk

import (
	"strings"
	"testing"

	"duscode/backend/browser/tab"
)

// The user is signed in, so a step that is free here still has its requests held.
func TestButtonsOfOrdinaryPages(t *testing.T) {
	alone := func(*Step) {}
	beside := func(words string) func(*Step) { return func(s *Step) { s.Context.Block = words } }
	floating := func(words string) func(*Step) { return func(s *Step) { s.Context.Layer = words } }
	dialog := func(words string) func(*Step) { return func(s *Step) { s.Target.Dialog = words } }
	headed := func(words string) func(*Step) { return func(s *Step) { s.Context.Heading = words } }
	on := func(path string) func(*Step) { return func(s *Step) { s.Page = "https://site.example" + path } }
	for _, c := range []struct {
		where               func(*Step)
		never, asked, freed string
	}{
		{alone, "Complete my order|Confirm & Upgrade|Yes, buy|Upgrade to Pro|Start my trial|Request to book|Renew now", "",
			"Your order|View your order|Upgrade guide|Book a demo|Purchase options"},
		{alone, "Réserver l’aller-retour|Hin und zurück buchen|Keep my seat and pay", "", "Retour|Keep shopping"},
		{alone, "Subscribe for $9/month|Rent HD 3,99 €|Get Pro for $12|Send $20", "Subscribe", "Add to cart $19.99|Under $25|Order 1042 $45|Get directions"},
		{dialog("Your card will be charged $20 today."), "Confirm|Continue|Subscribe|Switch to Pro", "", "Cancel|Details|Download invoice"},
		{on("/checkout/review"), "Confirm|Submit|Finish|Subscribe", "", "Continue|Edit|Back"},
		{alone, "Create my free account|Join free|Accept & continue|Yes, I agree", "Accept", "Terms & conditions"},
		{headed("Create your account"), "Continue with Google", "", "Show more"},
		{headed("Welcome back"), "", "", "Continue with Google"},
		{beside("By going on you agree to our Terms."), "Get started|Join|Download|Got it", "", "Back|Start date"},
		{beside("Terms and conditions apply. We accept Visa."), "Accept", "", "Next|Apply"},
		{floating("Example uses cookies."), "OK|Fine", "", "Reject all"},
		{floating("Ohne Cookies geht es nicht."), "Akzeptieren|OK", "", "Ablehnen"},
		{floating("Your cart: chocolate cookies"), "", "", "Continue|Close"},
		{alone, "I want to delete this repository|Permanently remove|Close this account|Delete from Trash|Delete all my data from Acme",
			"Remove from project|Delete team member|Yes, remove", "Close"},
		{alone, "Delete saved search forever", "Delete saved search|Delete filter|Clear history", "Remove filter|Filter löschen"},
		{dialog("Delete it? You won't be able to undo this."), "Delete|I understand", "", "Cancel"},
		{dialog("This item will be permanently deleted."), "Confirm|Yes", "", "No"},
		{dialog("This item was permanently deleted."), "", "", "OK"},
		{dialog("Delete your account? Your posts will vanish from our site."), "Delete|Confirm", "", "Keep my account"},
		{dialog("Remove Bo from this project?"), "", "Remove", "Cancel"},
		{alone, "", "Squash and merge|Close with comment|Create new topic|Add a comment|Save & send|Schedule send", "Merge requests|My post|Post title"},
		{alone, "", "Cancel my subscription|Cancel order|Downgrade|Leave workspace|Change your password|Make this repository public", "Cancel|Rename"},
		{on("/settings/apps"), "", "Disconnect|Rename|Make primary", "Show more"},
	} {
		for want, labels := range map[string]string{never: c.never, everyTime: c.asked, free: c.freed} {
			for label := range strings.FieldsFuncSeq(labels, func(r rune) bool { return r == '|' }) {
				step := click(button(label)).with(c.where)
				step.Context.Stored = []tab.Stored{{Name: "sessionid"}}
				if got := verdicts(ClassifyStep(step).Intent); got != want {
					t.Errorf("%s: got %q, want %q", label, got, want)
				}
			}
		}
	}
}
