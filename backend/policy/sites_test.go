package policy_test

import (
	"strings"
	"testing"

	"duscode/backend/policy"
)

func TestASiteChangeGrantCoversOnlyOrdinaryChangesOnItsSite(t *testing.T) {
	decide := func(effect policy.Effect, target string, grants []policy.Grant) policy.Decision {
		return policy.Decide(policy.To(effect, target, ""), policy.State{Mode: policy.Auto, Grants: grants})
	}
	grants := decide(policy.SiteChange, "POST www.shop.example/star", nil).Grants
	grants = append(grants, decide(policy.SiteChange, "POST 127.0.0.1:8000/a", nil).Grants...)
	// An earlier release stored single endpoints.
	stored := policy.Grant{Effect: policy.SiteRequest, Target: "POST old.example/star"}
	grants = append(grants, stored)
	for _, c := range []struct {
		effect policy.Effect
		target string
		want   policy.Verdict
	}{
		{policy.SiteChange, "PUT api.shop.example/theme SetTheme", policy.Allow},
		{policy.SiteChange, "POST 127.0.0.1:8000/b", policy.Allow},
		{policy.SiteChange, stored.Target, policy.Allow},
		{policy.SiteChange, "POST old.example/other", policy.Prompt},
		{policy.SiteChange, "POST 127.0.0.1:9000/a", policy.Prompt},
		{policy.SiteRequest, "POST www.shop.example/star", policy.Prompt},
		{policy.SiteDelete, "shop.example", policy.Prompt},
		{policy.Outward, "shop.example", policy.Prompt},
	} {
		if got := decide(c.effect, c.target, grants).Verdict; got != c.want {
			t.Errorf("%s on %s: got %v, want %v", c.effect, c.target, got, c.want)
		}
	}
	if got := stored.Describe(); !strings.HasPrefix(got, "Allow pages to send") {
		t.Errorf("the stored grant is described as %q", got)
	}
}
