package policy

import (
	"net"
	"slices"
	"strings"
)

// The effects of the browser. Sending and the like are Outward, as they are in an app.
const (
	Site       Effect = "site"        // that the user did not name is opened
	SiteCheck  Effect = "site-check"  // browser_check opens a website, named or not
	SiteUse    Effect = "site-use"    // a click or key that shows no sign of changing anything
	SiteTyping Effect = "site-typing" // on a site that the user did not name
	Submit     Effect = "submit"      // of a plain form
	SignIn     Effect = "sign-in"
	Download   Effect = "download"
	SiteDelete Effect = "site-delete"
	// SiteChange is a held request that no rule recognises, and that a grant for its site may cover.
	// Its target is the endpoint: the method, a space, then the host and path.
	SiteChange Effect = "site-change"
	// SiteRequest is such a request that no grant may cover.
	SiteRequest Effect = "site-request"
	// LocalApp is the use of a host:port, on this computer or its network, that the session does not own.
	LocalApp Effect = "local-app"
	// LocalLook is a look at one in a fresh browser.
	LocalLook Effect = "local-look"
)

// Outward reports whether the intent does something that must be on disk before it starts.
func (i Intent) Outward() bool {
	return i.Has(Outward) || i.Has(SiteDelete) || i.Has(SiteChange) || i.Has(SiteRequest)
}

// siteOffers returns the ways to remember open acts on a website, or nil if none of them is about one.
func siteOffers(open []Act) []Offer {
	intent := Intent{Acts: open}
	onlyChanges := !slices.ContainsFunc(open, func(act Act) bool { return act.Effect != SiteChange })
	switch {
	case onlyChanges:
		return []Offer{{ForSession, "Allow such changes in this session"}, {ForProject, "Allow such changes on this site"}}
	case intent.Has(SiteChange):
		return []Offer{{ForProject, "Allow this site and such changes"}}
	case slices.ContainsFunc([]Effect{Site, SiteTyping, SiteDelete, SiteCheck}, intent.Has):
		return []Offer{{ForProject, "Allow for this site"}}
	}
	return nil
}

// EndpointSite returns the site of a SiteChange target. An explicit port is kept, so that local apps stay apart.
func EndpointSite(endpoint string) string {
	_, location, _ := strings.Cut(endpoint, " ")
	location, _, _ = strings.Cut(location, " ")
	parsed, _ := parseAddress(location)
	if parsed.port != "" {
		return net.JoinHostPort(parsed.host, parsed.port)
	}
	return SiteOf(location)
}

// findGrant returns the remembered approval that covers act, if there is one.
func findGrant(act Act, grants []Grant) (Grant, bool) {
	// Earlier releases remembered single endpoints.
	if endpoint := (Grant{SiteRequest, act.Target}); act.Effect == SiteChange && slices.Contains(grants, endpoint) {
		return endpoint, true
	}
	remember := rules[act.Effect].remember
	if remember == nil {
		return Grant{}, false
	}
	grant := remember.grant(act.Target)
	return grant, slices.Contains(grants, grant)
}
