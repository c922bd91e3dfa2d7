package risk

import (
	"path"
	"slices"
	"strings"

	"duscode/backend/policy"
)

const reasonLocalFromWebsite = "A website can never reach an app on this computer or its network."

// ClassifyOpen classifies an address that the model wrote.
func ClassifyOpen(rawURL string, sites Sites) policy.Intent {
	intent := ClassifyNavigation(rawURL, "", sites)
	site := sites(rawURL)
	if site.Local == "" {
		intent.Acts = append(intent.Acts, policy.Act{Effect: policy.Address, Target: rawURL})
	}
	if !site.Own && isDeleteURL(rawURL) {
		intent.Acts = append(intent.Acts, policy.Act{Effect: policy.SiteDelete, Target: policy.SiteOf(rawURL)})
	}
	return intent
}

// ClassifyNavigation classifies the address that a link, a script or a redirect leads to from a page.
func ClassifyNavigation(rawURL, from string, sites Sites) policy.Intent {
	site, origin := sites(rawURL), sites(from)
	summary := "Open " + rawURL
	intent := policy.To(policy.Read, hostOf(rawURL), summary)
	switch {
	case site.Local != "" && isWebURL(from) && origin.Local == "":
		intent.Acts = []policy.Act{{Effect: policy.NeverDone, Target: site.Local, Reason: reasonLocalFromWebsite}}
	case site.Own || site.Opened || site.Local != "" && site.Local == origin.Local:
	case site.Local != "":
		intent = policy.To(policy.LocalApp, site.Local, summary)
	case !site.Named && (!isWebURL(from) || !IsSameSite(rawURL, from)):
		intent = policy.To(policy.Site, hostOf(rawURL), summary)
	}
	// The model wrote the preview's pages, and so any address in them.
	if origin.Own && site.Local == "" {
		intent.Acts = append(intent.Acts, policy.Act{Effect: policy.Address, Target: rawURL})
	}
	return intent.WithCard("Open "+hostOf(rawURL)+" in the browser", policy.Code("Address", rawURL))
}

var programExtensions = strings.Fields(`exe msi msix appx com scr pif bat cmd ps1 vbs vbe js jse wsf hta lnk reg dll cpl jar dmg pkg app command scpt
	deb rpm appimage snap flatpak flatpakref run bin sh bash zsh py pl rb desktop apk ipa crx xpi vsix iso img docm xlsm pptm`)

// IsProgram goes by a file's name, and by its first bytes if they are known.
func IsProgram(name string, start []byte) bool {
	extension := strings.TrimPrefix(path.Ext(strings.ToLower(strings.TrimRight(name, ". "))), ".")
	return slices.Contains(programExtensions, extension) || slices.ContainsFunc(
		[]string{"MZ", "\x7fELF", "#!", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"},
		func(magic string) bool { return strings.HasPrefix(string(start), magic) })
}

// ClassifyDownload classifies the saving of a file.
func ClassifyDownload(name, rawURL string, program bool, sites Sites) policy.Intent {
	host := hostOf(rawURL)
	intent, title := policy.To(policy.Download, host, "Download "+name), "Download a file"
	if program {
		title = "Download a program"
		const reason = "This file is a program. It could harm your computer if it is run."
		intent.Acts = append(intent.Acts, policy.Act{Effect: policy.Outward, Target: host, Reason: reason})
	} else if sites(rawURL).Own {
		intent.Acts[0].Effect = policy.PreviewUse
	}
	if !isWebURL(rawURL) {
		rawURL = "The page made this file."
	}
	return intent.WithCard(title, policy.Code("File", name), policy.Code("From", rawURL))
}
